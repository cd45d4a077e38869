"""A see-through sheet with a lattice on it, on which a board or a decoy is drawn and labelled."""

from enum import IntEnum

import numpy as np
from PIL import Image

from .extras import Look
from .paint import Array, Dice, draw_box, ink, to_image

MARGIN = 3  # cells of surroundings on each side
UNJUDGED = -1


class Content(IntEnum):
    """In the order of the cell network's outputs."""

    HOLE = 0
    PIECE = 1
    BONUS = 2
    SPECIAL = 3
    LOCKED = 4
    OBSTACLE = 5
    COVERED = 6


class Sheet:
    """Positions are in cells, with the corner of the first cell at (0, 0)."""

    def __init__(self, dice: Dice, rows: int, cols: int, side: float = 0, aspect: float = 1) -> None:
        self.dice, self.rows, self.cols = dice, rows, cols
        if not side:
            side = dice.uniform(15, 24) if dice.chance(0.12) or rows * cols > 150 else dice.uniform(26, 40)
            aspect = dice.weighted({1: 7, dice.log_uniform(0.88, 1.14): 2.5, dice.log_uniform(0.7, 1.43): 0.5})
        self.dx, self.dy = side * aspect**0.5, side / aspect**0.5
        self.image = Image.new("RGBA", self.pixel(cols + MARGIN, rows + MARGIN))
        self.content = np.zeros((rows, cols), np.int64)
        self.kinds = np.full((rows, cols), -1)
        self.is_board = False
        self.props: list[Array] = []  # sprites that the rest of the screen may repeat
        self.view: list[float] = [-MARGIN, -MARGIN, cols + MARGIN, rows + MARGIN]  # what the frame holds of the sheet
        self._unstretched = dice.chance(0.5)
        self._sized: dict[tuple[int, int, int], tuple[Array, Image.Image]] = {}

    def pixel(self, x: float, y: float) -> tuple[int, int]:
        return round((x + MARGIN) * self.dx), round((y + MARGIN) * self.dy)

    def stamp(self, art: Array, x: float, y: float, size: float) -> None:
        width, height = (size * side for side in self._sprite_sides(size))
        key = id(art), max(1, round(width)), max(1, round(height))
        if key not in self._sized:  # the array is kept too, so that its id stays its own
            self._sized[key] = art, to_image(art).resize(key[1:], Image.Resampling.BILINEAR)
        self.image.alpha_composite(self._sized[key][1], self.pixel(x - width / self.dx / 2, y - height / self.dy / 2))

    def _sprite_sides(self, size: float) -> tuple[float, float]:
        """Sprites that do not fill their cells may keep their own proportions."""
        return (min(self.dx, self.dy),) * 2 if self._unstretched and size < 0.97 else (self.dx, self.dy)

    def put(self, look: Look, row: float, col: float) -> None:
        for art, size in look:
            self.stamp(art, col + 0.5, row + 0.5, size)

    def box(
        self, left: float, top: float, right: float, bottom: float, colour: tuple[int, ...], corner: float = 0
    ) -> None:
        """Replaces what is there, so that a see-through box inside a solid one leaves a frame."""
        draw_box(self.image, (*self.pixel(left, top), *self.pixel(right, bottom)), corner * self.dx, colour)

    def panel(self, left: float, top: float, right: float, bottom: float, fill: tuple[int, ...]) -> None:
        corner, border = self.dice.maybe(0.6, 0.05, 0.4), self.dice.maybe(0.6, 0.03, 0.3)
        if border:
            self.box(left - border, top - border, right + border, bottom + border, ink(self.dice.colour()), corner)
        self.box(left, top, right, bottom, fill, corner)

    def cover(self, share: Array) -> None:
        """Relabels the cells by the share of each that something hides."""
        cells = self.content != Content.HOLE
        self.content[cells & (share > 0.42)] = UNJUDGED
        self.content[cells & (share > 0.6)] = Content.COVERED
        self.kinds[share > 0.42] = -1

    def share_within(self, left: float, top: float, right: float, bottom: float) -> Array:
        row, col = np.mgrid[: self.rows, : self.cols]
        width = np.minimum(col + 1, right) - np.maximum(col, left)
        return np.maximum(width, 0) * np.maximum(np.minimum(row + 1, bottom) - np.maximum(row, top), 0)
