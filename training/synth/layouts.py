"""Where things stand on a board: its outline, its obstacles, and the deal."""

import itertools

import numpy as np

from .paint import Array, Dice


def size(dice: Dice) -> tuple[int, int]:
    if dice.chance(0.025):
        return dice.randint(8, 20), dice.randint(8, 20)
    rows = dice.weighted({4: 2, 5: 6, 6: 11, 7: 14, 8: 30, 9: 26, 10: 6, 11: 1.5, 12: 1.5})
    return rows, rows if dice.chance(0.55) else min(12, max(4, rows + dice.choice((-3, -2, -1, -1, -1, 1, 1, 2))))


def _mirrored(dice: Dice, mask: Array) -> Array:
    if dice.chance(0.8):
        mask = mask | mask[:, ::-1]
    return mask | mask[::-1] if dice.chance(0.35) else mask


def _blocks(dice: Dice, rows: int, cols: int, count: int, reach: float) -> Array:
    mask = np.zeros((rows, cols), bool)
    for _ in range(count):
        height, width = (dice.randint(1, max(1, round(side * reach))) for side in (rows, cols))
        top, left = dice.randint(0, rows - height), dice.randint(0, cols - width)
        mask[top : top + height, left : left + width] = True
    return mask


def outline(dice: Dice, rows: int, cols: int) -> Array:
    """True where there is a cell."""
    if dice.chance(0.5) or min(rows, cols) < 5:
        return np.ones((rows, cols), bool)
    row, col = np.mgrid[:rows, :cols]
    cut = np.zeros((rows, cols), bool)
    if dice.chance(0.6):
        cut |= dice.choice((row + col, np.maximum(row, col), rows - 1 - row + col)) < dice.randint(
            1, min(rows, cols) // 2 - 1
        )
    if dice.chance(0.15):  # a narrower row or two on top
        cut |= (row < dice.randint(1, 2)) & (col < dice.randint(1, cols // 2 - 1))
    if dice.chance(0.18):  # islands
        cut |= dice.choice((col == dice.randint(2, cols // 2), row == rows // 2))
    if dice.chance(0.6):
        cut |= _blocks(dice, rows, cols, dice.randint(1, 3), dice.uniform(0.1, 0.4))
    cells = ~_mirrored(dice, cut)
    return cells if cells.sum() >= max(20, 0.45 * cells.size) else np.ones((rows, cols), bool)


def placement(dice: Dice, rows: int, cols: int, laid_out: bool) -> Array:
    """The cells that a designer gave to one obstacle, lock or jelly, less those cleared since."""
    row, col = np.mgrid[:rows, :cols]
    if not laid_out:
        mask = dice.arrays.random((rows, cols)) < dice.log_uniform(0.015, 0.13)
        if dice.chance(0.35):  # along the rim, or low down
            mask |= (dice.arrays.random((rows, cols)) < 0.25) & dice.choice((col % (cols - 1) == 0, row > rows / 2))
        return _mirrored(dice, mask) if dice.chance(0.5) else mask
    match dice.randrange(6):
        case 0:
            mask = row >= rows - dice.randint(1, rows * 2 // 3)
        case 1:
            mask = dice.choice((row == dice.randrange(rows), col == dice.randrange(cols)))
        case 2:
            mask = ((row + col) % 2 == 0) & (row >= dice.randrange(rows - 2))
        case 3 if dice.chance(0.5):
            mask = (row + dice.choice((col, -col))) % dice.choice((3, 4, rows)) == 0
        case _:
            mask = _blocks(dice, rows, cols, dice.randint(1, 2), 0.6)
    return _mirrored(dice, mask) & (dice.arrays.random((rows, cols)) >= dice.maybe(0.4, 0.05, 0.3))


def _design(dice: Dice, shape: tuple[int, int], count: int) -> Array:
    """A designer's opening: two chequers side by side, or a mirrored deal. -1 is left to chance."""
    row, col = np.indices(shape)
    if dice.chance(0.6):
        kinds = np.array(dice.sample(range(count), 3))
        design = kinds[np.where((row + col) % 2, 0, 1 + dice.choice((col * 2 >= shape[1], row * 2 >= shape[0])))]
    else:
        design = dice.arrays.integers(0, count, shape)[row, np.minimum(col, shape[1] - 1 - col)]
    return np.where(dice.arrays.random(shape) < dice.uniform(0.02, 0.3), -1, design)


def deal(dice: Dice, cells: Array, count: int) -> Array:
    """A kind for each cell, and -1 elsewhere. Mostly a settled board, with no line of three."""
    weights = [1.0] * count
    if dice.chance(0.3):
        weights = [dice.uniform(0.4, 1.6) for _ in weights]
    if count > 3 and dice.chance(0.3):
        for rare in dice.sample(range(count), dice.randint(1, max(1, count - 4))):
            weights[rare] = dice.log_uniform(0.05, 0.35)
    lines = dice.weighted({0.0: 86, 0.15: 7, 1.0: 7 if count > 3 else 0})
    design = (
        _design(dice, cells.shape, count) if dice.chance(0.03 if cells.all() else 0.1) else np.full(cells.shape, -1)
    )
    kinds = [[-1] * (cells.shape[1] + 2) for _ in range(cells.shape[0] + 2)]
    for row, col in (np.argwhere(cells) + 2).tolist():
        for attempt in itertools.count():
            planned = design[row - 2, col - 2]
            kind = planned if planned >= 0 and not attempt else dice.choices(range(count), weights)[0]
            lined = (
                kind == kinds[row][col - 1] == kinds[row][col - 2] or kind == kinds[row - 1][col] == kinds[row - 2][col]
            )
            if not lined or dice.chance(lines):
                break
        kinds[row][col] = kind
    return np.array(kinds)[2:, 2:]
