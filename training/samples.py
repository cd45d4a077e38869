"""Turns a generated sheet into one example for each network."""

from math import ceil, log, pi

import numpy as np
from PIL import Image

from .synth.boards import board
from .synth.decoys import decoy, heap
from .synth.paint import Array, Dice
from .synth.screens import staged
from .synth.sheet import MARGIN, UNJUDGED, Content, Sheet
from .synth.surroundings import surround

Example = dict[str, Array]

FINDER_SIDE = 288
FINDER_STRIDE = 8
MIN_PHASE_PITCH = 6  # smaller cells are found, and then looked at again from closer
USUAL_PITCH = 20
CELL_SIDE = 24
WINDOW_SIDES = (8, 10, 11, 14, 24)  # in cells: windows are padded to one of these, so that they stack


def sheet(dice: Dice) -> Sheet:
    made: Sheet = dice.weighted({board: 78, decoy: 20, heap: 2})(dice)
    surround(made)
    return made


def finder_example(made: Sheet) -> Example:
    dice = made.dice
    sides = np.array([made.cols, made.rows])
    fitting = FINDER_SIDE / (sides * (made.dx, made.dy)).max()
    small = min(fitting, dice.log_uniform(2.5, 14) / made.dx)
    scale = dice.weighted({fitting * dice.uniform(0.35, 1): 5, fitting * dice.uniform(0.9, 1.25): 2.5, small: 2.5})
    scaled = round(made.image.width * scale), round(made.image.height * scale)
    pitch = np.array([made.dx, made.dy]) * scaled / made.image.size
    room = FINDER_SIDE - sides * pitch
    corner = np.rint(
        room * [dice.choice((0, 1, dice.random(), dice.random(), dice.random())) for _ in room] - MARGIN * pitch
    )
    pixels = staged(made, (FINDER_SIDE, FINDER_SIDE), (int(corner[0]), int(corner[1])), scaled)

    centres = np.arange(FINDER_SIDE // FINDER_STRIDE) * FINDER_STRIDE + FINDER_STRIDE / 2
    x, y = np.meshgrid(*((centres - start) / step - MARGIN for start, step in zip(corner, pitch, strict=True)))
    cells = np.pad(made.content != Content.HOLE, 1)
    on_grid = cells[
        np.clip(np.floor(y) + 1, 0, made.rows + 1).astype(int), np.clip(np.floor(x) + 1, 0, made.cols + 1).astype(int)
    ]
    waves = [wave(2 * pi * (axis - 0.5)) for axis in (x, y) for wave in (np.cos, np.sin)]
    pitches = [np.full_like(x, log(step / USUAL_PITCH)) for step in pitch]
    # Whether a grid is a board is for the cell network to say, so the finder is hardly blamed for a decoy.
    blame = np.where(on_grid & (not made.is_board), 0.1, 1)
    geometry = on_grid * (1 if made.is_board else 0.2)
    planes = [on_grid * made.is_board, *waves, *pitches, blame, geometry, geometry * (pitch.min() >= MIN_PHASE_PITCH)]
    return {"pixels": pixels, "targets": np.stack(planes, -1).astype(np.float16)}


def _window(made: Sheet) -> tuple[int, int, int, int]:
    """The board and a ring of cells around it, with the slips that the finder makes."""
    cells = made.content != Content.HOLE
    rows, cols = np.nonzero(cells if cells.any() else ~cells)
    ring = [made.dice.weighted({1: 85, 2: 11, 0: 4}) for _ in range(4)]
    return cols.min() - ring[0], rows.min() - ring[1], cols.max() + 1 + ring[2], rows.max() + 1 + ring[3]


def cell_example(made: Sheet) -> Example:
    dice = made.dice
    left, top, right, bottom = _window(made)
    rows, cols = bottom - top, right - left
    slip = dice.choice((0.015, 0.03, 0.03, 0.07))
    edges = (
        np.array([left, top, right, bottom])
        + np.tile(dice.arrays.normal(0, slip, 2), 2)
        + dice.arrays.normal(0, slip, 4)
    )
    wrong = dice.chance(0.025 if made.is_board else 0.15)
    if wrong and dice.chance(0.5):  # at half the pitch
        edges[:2] += dice.choice((0, 0.25)) + dice.randint(0, 2)
        edges[2:] = edges[:2] + np.array([cols, rows]) / dice.choice(((2, 2), (2, 2), (2, 1.2), (1.2, 2)))
    elif wrong:  # half a cell off, or stretched
        axis = dice.randrange(2)
        edges[[axis, axis + 2]] += dice.choice(
            ((0.5, 0.5), (-0.45, -0.45), (0, -(cols, rows)[axis] * dice.uniform(0.2, 0.5)))
        )
    edges_px = (edges + MARGIN) * np.tile([made.dx, made.dy], 2)
    corner = np.floor(edges_px[:2]).astype(int)
    box = edges_px - np.tile(corner, 2)
    page = staged(made, (ceil(box[2]), ceil(box[3])), (-int(corner[0]), -int(corner[1])), made.image.size)
    manner = Image.Resampling.BILINEAR if made.dx < CELL_SIDE * 1.1 or dice.chance(0.3) else Image.Resampling.HAMMING
    mosaic = np.asarray(Image.fromarray(page).resize((cols * CELL_SIDE, rows * CELL_SIDE), manner, tuple(box)))

    side = next(side for side in WINDOW_SIDES if side >= max(rows, cols))
    pixels = np.zeros((side * CELL_SIDE, side * CELL_SIDE, 3), np.uint8)
    pixels[: len(mosaic), : mosaic.shape[1]] = mosaic
    # For each cell: in the window, content, kind, on a board, and the way to its true centre.
    targets = np.zeros((side, side, 6), np.float16)
    targets[..., 1:3] = UNJUDGED
    part = slice(top + MARGIN, bottom + MARGIN), slice(left + MARGIN, right + MARGIN)
    own = targets[:rows, :cols]
    own[..., 0] = 1
    if not wrong:
        own[..., 1] = np.pad(made.content, MARGIN)[part]
        own[..., 2] = np.pad(made.kinds, MARGIN, constant_values=-1)[part]
        own[..., 3] = made.is_board
        errors = np.array([left, top, right, bottom]) - edges
        own[..., 4] = np.interp(np.arange(cols) + 0.5, (0, cols), errors[::2])
        own[..., 5] = np.interp(np.arange(rows) + 0.5, (0, rows), errors[1::2])[:, None]
    return {"pixels": pixels, "targets": targets}
