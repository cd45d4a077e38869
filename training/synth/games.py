"""One imagined game, whose art stays the same from level to level and from one size of screen to the next.

It has all that `boards.py` draws on a board at rest, with the same odds. Nothing hides a cell.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from . import extras, layouts
from .boards import ground, poses_of, some
from .paint import WHITE, Array, Dice, hsv, square
from .screens import backdrop
from .shapes import Finish
from .sheet import MARGIN, Content, Sheet
from .surroundings import side
from .themes import theme

BACKDROP = 640, 360
MIN_PIECES = 24


@dataclass
class Level:
    """A screenshot and its truth. `box` is around the cells, in pixels."""

    pixels: Array
    box: tuple[float, float, float, float]
    content: Array
    kinds: Array
    shows_all: bool  # each kind twice, and each obstacle in each state, and any jelly, lock and hole


class Game:
    def __init__(self, seed: int, sets: list[Array]) -> None:
        self.seed, self.sets = seed, sets
        self.dice = dice = Dice(seed, sets)
        self.art = art = theme(dice, dice.weighted({4: 17, 5: 25, 6: 23, 7: 18, 8: 6}))
        self.poses = poses_of(dice, art)
        self.aspect = dice.weighted({1: 7, dice.log_uniform(0.88, 1.14): 2.5})
        self.shaped, self.laid_out = dice.chance(0.5), dice.chance(0.5)
        self.wobble = dice.maybe(0.12, 0.005, 0.035)
        self.jelly = self._jelly() if dice.chance(0.2) else None
        sorts = dice.weighted({1: 6, 2: 3, 3: 1}) if dice.chance(0.2 if art.tiles else 0.48) else 0
        self.obstacles = [extras.obstacle(dice, self.laid_out, art.tiles) for _ in range(sorts)]
        bonuses = [extras.bonus(dice, art, False) for _ in range(dice.weighted({0: 55, 1: 22, 2: 15, 3: 8}))]
        self.bonuses = [[draw(kind) for kind in range(len(art.pieces))] for draw in bonuses]
        self.specials = [extras.special(dice, art) for _ in range(dice.weighted({0: 75, 1: 18, 2: 7}))]
        self.lock = (extras.lock(dice), dice.uniform(0.85, 1.02)) if dice.chance(0.27) else None
        self.highlights = dice.chance(0.5)
        self.backdrop = backdrop(dice, BACKDROP, BACKDROP[1] / 11, art.pieces)
        self.light = 1 + dice.noise(dice.choice((2, 3)), BACKDROP) * dice.maybe(0.15, 0.03, 0.13)
        self.blur, self.quality = dice.maybe(0.15, 0.4, 0.9), int(dice.maybe(0.3, 35, 95))

    def _jelly(self) -> Array:
        dice = self.dice
        colour = dice.choice((dice.near(WHITE, 0.1), hsv(dice.random(), dice.uniform(0.2, 0.8), 0.9)))
        art = Finish(dice).paint(square(0.98, dice.uniform(0.05, 0.4)), colour)
        art[..., 3] *= dice.uniform(0.35, 1)
        return art

    def _same_dice(self, purpose: int) -> Dice:
        """Dice that fall alike in every level."""
        return Dice(self.seed * 8 + purpose, self.sets)

    def level(self, number: int, size: tuple[int, int]) -> Level:
        """Each level has its own rows, columns, outline and deal, and is scaled to fit the screen."""
        dice = Dice(self.seed * 100_000 + number, self.sets)
        rows, cols = dice.randint(7, 9), dice.randint(7, 9)
        sheet = Sheet(self._same_dice(1), rows, cols, side=size[1] / (rows + 2), aspect=self.aspect)
        sheet.props = self.art.pieces
        cells = layouts.outline(dice, rows, cols) if self.shaped else np.ones((rows, cols), bool)
        sheet.content[cells] = Content.PIECE
        sheet.dice = self._same_dice(2)
        ground(sheet, cells, shaped=self.shaped)
        for place in range(4):
            sheet.dice = self._same_dice(3 + place)
            if sheet.dice.chance(0.25 if place > 1 else 0.55):
                side(sheet, upright=place > 1, far=place % 2 == 1)
        sheet.dice = dice
        shows_all = self._furnish(sheet) and (not self.shaped or not cells.all())
        left, top = ((whole - part) // 2 for whole, part in zip(size, sheet.image.size, strict=True))
        page = self.backdrop.resize(size, Image.Resampling.BILINEAR)
        page.paste(sheet.image, (left, top), sheet.image)
        box = left + MARGIN * sheet.dx, top + MARGIN * sheet.dy, cols * sheet.dx, rows * sheet.dy
        return Level(self._captured(np.asarray(page)), box, sheet.content, sheet.kinds, shows_all)

    def _placed(self, sheet: Sheet, laid_out: bool) -> list[tuple[int, int]]:
        """Places of plain pieces for one obstacle or lock: some, unless the board is too full."""
        free = sheet.content == Content.PIECE
        for _ in range(20):
            mask = layouts.placement(sheet.dice, sheet.rows, sheet.cols, laid_out) & free
            if mask.any() and (free & ~mask).sum() >= max(MIN_PIECES, free.sum() / 2):
                return [(row, col) for row, col in np.argwhere(mask).tolist()]
        return []

    def _furnish(self, sheet: Sheet) -> bool:
        """Whether the level shows all that the game has."""
        dice, drawn = sheet.dice, set()
        coated = [] if self.jelly is None else self._placed(sheet, True)
        for place in coated:
            sheet.put([(self.jelly, 1)], *place)
        for states in self.obstacles:
            for place in self._placed(sheet, self.laid_out):
                sheet.content[place] = Content.OBSTACLE
                sheet.put(state := dice.choice(states), *place)
                drawn.add(id(state))
        sheet.kinds = layouts.deal(dice, sheet.content == Content.PIECE, len(self.poses))
        places = [(row, col) for row, col in np.argwhere(sheet.kinds >= 0).tolist()]
        looks = {place: [(dice.choice(self.poses[sheet.kinds[place]]), self.art.fill)] for place in places}
        for by_kind in self.bonuses:
            for place in some(sheet, dice.weighted({1: 5, 2: 3, 4: 2})):
                looks[place], sheet.content[place] = by_kind[sheet.kinds[place]], Content.BONUS
        for look in self.specials:
            for place in some(sheet, dice.weighted({1: 4, 2: 1})):
                looks[place], sheet.content[place], sheet.kinds[place] = look, Content.SPECIAL, -1
        if self.lock:
            for place in self._placed(sheet, self.laid_out):
                looks[place], sheet.content[place] = [*looks[place], self.lock], Content.LOCKED
        for place in some(sheet, dice.choice((0, 1, 2)) * self.highlights):
            looks[place] = extras.highlighted(self._same_dice(7), looks[place])
        for (row, col), look in looks.items():
            sheet.put(look, row + dice.gauss(0, self.wobble), col + dice.gauss(0, self.wobble))
        plain = sheet.content == Content.PIECE
        return bool(
            np.bincount(sheet.kinds[plain], minlength=len(self.poses)).min() >= 2
            and len(drawn) == sum(map(len, self.obstacles))
            and (self.jelly is None or any(plain[place] for place in coated))
            and (self.lock is None or (sheet.content == Content.LOCKED).any())
        )

    def _captured(self, pixels: Array) -> Array:
        if (self.light != 1).any():
            gain = cv2.resize(self.light, pixels.shape[1::-1])
            pixels = cv2.multiply(pixels, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
        if self.blur:
            pixels = cv2.GaussianBlur(pixels, (0, 0), self.blur)
        if self.quality:
            encoded = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, self.quality))[1]
            pixels = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
        return pixels
