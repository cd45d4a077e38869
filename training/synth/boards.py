"""Draws a match-3 board on a sheet."""

import numpy as np

from . import extras, layouts
from .extras import Look
from .paint import BLACK, WHITE, Array, Dice, X, hsv, ink, lit, moved, sprite, square, tinted
from .shapes import Finish
from .sheet import UNJUDGED, Content, Sheet
from .themes import Theme, theme


def ground(sheet: Sheet, cells: Array, shaped: bool = False) -> None:
    """What lies under the pieces: a panel or an outline, then a chequer, tiles or rules."""
    dice, places = sheet.dice, np.argwhere(cells).tolist()
    colour = dice.colour() * dice.choice((1, 1, 0.5, 0.25))
    alpha = dice.choice((1, 1, dice.uniform(0.3, 0.9)))
    pad = dice.maybe(0.7, 0.02, 0.35)
    backing = dice.weighted({"none": 1.5, "panel": 5 if cells.all() and not shaped else 1, "outline": 4})
    if backing == "panel":
        sheet.panel(-pad, -pad, sheet.cols + pad, sheet.rows + pad, ink(colour, alpha))
    elif backing == "outline":
        pad, corner = pad / 2, dice.maybe(0.5, 0.05, 0.2)
        for reach, paint in ((pad + dice.maybe(0.6, 0.03, 0.2), ink(dice.colour())), (pad, ink(colour, alpha))):
            for row, col in places:
                sheet.box(col - reach, row - reach, col + 1 + reach, row + 1 + reach, paint, min(corner, reach * 2))
    if dice.chance(0.25):
        return
    first = dice.near(colour, dice.choice((0.04, 0.1, 0.25)))
    shades = [first] if dice.chance(0.5) else [first, dice.near(first, dice.choice((0.04, 0.08, 0.2)))]
    mask = square(dice.choice((1.05, 1.05, 0.97, dice.uniform(0.86, 1))), dice.maybe(0.4, 0.1, 0.5))
    finish = Finish(dice, flat=dice.chance(0.75))
    tiles = [finish.paint(mask, shade) for shade in shades]
    opacity = dice.choice((alpha, dice.uniform(0.15, 0.7)))
    for art in tiles:
        art[..., 3] *= opacity
    if dice.chance(0.05):  # the pattern runs on past the board
        places = [[row, col] for row in range(-2, sheet.rows + 2) for col in range(-2, sheet.cols + 2)]
    at_random = dice.chance(0.1)
    for row, col in places:
        sheet.put([(dice.choice(tiles) if at_random else tiles[(row + col) % len(tiles)], 1.01)], row, col)


def _jelly(sheet: Sheet, cells: Array) -> None:
    """A coat under the pieces, which changes nothing about them."""
    dice = sheet.dice
    colour = dice.choice((dice.near(WHITE, 0.1), hsv(dice.random(), dice.uniform(0.2, 0.8), 0.9)))
    art = Finish(dice).paint(square(0.98, dice.uniform(0.05, 0.4)), colour)
    art[..., 3] *= dice.uniform(0.35, 1)
    coated = layouts.placement(dice, sheet.rows, sheet.cols, laid_out=dice.chance(0.8))
    for row, col in np.argwhere(cells & (coated if dice.chance(0.6) else ~coated)).tolist():
        sheet.put([(art, 1)], row, col)


def _obstacles(sheet: Sheet, art: Theme) -> None:
    dice = sheet.dice
    for _ in range(dice.weighted({1: 6, 2: 3, 3: 1})):
        laid_out = dice.chance(0.5)
        free = sheet.content == Content.PIECE
        mask = layouts.placement(dice, sheet.rows, sheet.cols, laid_out) & free
        if (free & ~mask).sum() < max(16, 0.22 * free.size):
            continue
        states = extras.obstacle(dice, laid_out and mask.sum() >= 6, art.tiles)
        sheet.content[mask] = Content.OBSTACLE
        for row, col in np.argwhere(mask).tolist():
            sheet.put(dice.choice(states), row, col)
    row, col = dice.randrange(sheet.rows - 1), dice.randrange(sheet.cols - 1)
    if (
        dice.chance(0.12)
        and sheet.content.size > 40
        and (sheet.content[row : row + 2, col : col + 2] == Content.PIECE).all()
    ):
        sheet.content[row : row + 2, col : col + 2] = Content.OBSTACLE
        sheet.put([(extras.obstacle(dice, True, False)[0][0][0], 1.95)], row + 0.5, col + 0.5)


def some(sheet: Sheet, count: int) -> list[tuple[int, int]]:
    """Places of plain pieces."""
    places = [(row, col) for row, col in np.argwhere(sheet.content == Content.PIECE).tolist()]
    return sheet.dice.sample(places, min(count, len(places) // 3))


def poses_of(dice: Dice, art: Theme) -> list[list[Array]]:
    """The ways in which each kind is drawn."""
    poses = [[piece] for piece in art.pieces]
    if dice.chance(0.04):  # every piece is animated
        swing = dice.choice((8, 15, 15, 180)) * (not art.tiles)
        for own in poses:
            own += [moved(own[0], dice.uniform(0.92, 1.05), degrees=dice.uniform(-swing, swing)) for _ in range(3)]
    elif dice.chance(0.05):  # or has its own grain
        for own in poses:
            own += [sprite(own[0][..., 3], lit(own[0][..., :3], 0.05 * dice.noise(9))) for _ in range(3)]
    return poses


def _looks(sheet: Sheet, art: Theme) -> dict[tuple[int, int], Look]:
    """Each piece's look. Some become bonuses, specials or locked on the way."""
    dice, poses = sheet.dice, poses_of(sheet.dice, art)
    places = np.argwhere(sheet.kinds >= 0).tolist()
    looks = {(row, col): [(dice.choice(poses[sheet.kinds[row, col]]), art.fill)] for row, col in places}
    by_colour = art.one_shape and dice.chance(0.12)  # every colour comes in several shapes
    for _ in range(dice.randint(1, 3) if by_colour else dice.weighted({0: 55, 1: 22, 2: 15, 3: 8})):
        draw = extras.bonus(dice, art, reshape=by_colour)
        for place in some(sheet, dice.randint(4, 18) if by_colour else dice.weighted({1: 5, 2: 3, 4: 2, 11: 0.7})):
            looks[place], sheet.content[place] = draw(sheet.kinds[place]), Content.BONUS
    for _ in range(dice.weighted({0: 75, 1: 18, 2: 7})):
        look = extras.special(dice, art)
        for place in some(sheet, dice.weighted({1: 4, 2: 1})):
            looks[place], sheet.content[place], sheet.kinds[place] = look, Content.SPECIAL, -1
    if dice.chance(0.27):
        lock = extras.lock(dice), dice.uniform(0.85, 1.02)
        held = layouts.placement(dice, sheet.rows, sheet.cols, dice.chance(0.4)) & (sheet.content == Content.PIECE)
        if held.sum() < 0.5 * len(looks):
            for row, col in np.argwhere(held).tolist():
                looks[row, col], sheet.content[row, col] = [*looks[row, col], lock], Content.LOCKED
    for place in some(sheet, dice.weighted({0: 5, 1: 2, 3: 2, 5: 1})):
        looks[place] = extras.highlighted(dice, looks[place])
    if dice.chance(0.04):  # one side lies in shadow
        edge, shade = dice.randrange(sheet.rows), np.full_like(X, dice.uniform(0.1, 0.3))
        looks = {
            p: [(tinted(a, shade, BLACK), s) for a, s in look] if p[0] < edge else look for p, look in looks.items()
        }
    return looks


def _falls(sheet: Sheet) -> Array:
    """Mid-cascade: how far above its place each piece still is. Some places are left empty."""
    dice, lift = sheet.dice, np.zeros((sheet.rows, sheet.cols))
    first = dice.randrange(sheet.cols)
    for col in range(first, min(sheet.cols, first + dice.randint(1, 4))):
        row = dice.randrange(sheet.rows)
        if dice.chance(0.5):
            lift[: row + 1, col] = dice.uniform(0.3, 0.6)
        else:
            gone = slice(dice.choice((0, row)), row + 1), col
            sheet.content[gone] = np.where(sheet.content[gone] == Content.PIECE, Content.HOLE, sheet.content[gone])
    return lift


def board(dice: Dice) -> Sheet:
    sheet = Sheet(dice, *layouts.size(dice))
    count = dice.weighted({3: 6, 4: 17, 5: 25, 6: 23, 7: 18, 8: 6, 9: 3, 10: 1.5})
    art = theme(dice, min(count, max(4, sheet.content.size // 4 + 1)))
    cells = layouts.outline(dice, sheet.rows, sheet.cols)
    sheet.is_board, sheet.props = True, art.pieces
    sheet.content[cells] = Content.PIECE
    ground(sheet, cells)
    for _ in range(dice.weighted({0: 8, 1: 1.5, 2: 0.5})):
        _jelly(sheet, cells)
    if dice.chance(0.2 if art.tiles else 0.48):
        _obstacles(sheet, art)
    lift = _falls(sheet) if dice.chance(0.07) else np.zeros(cells.shape)
    sheet.kinds = layouts.deal(dice, sheet.content == Content.PIECE, len(art.pieces))
    wobble = dice.maybe(0.12, 0.005, 0.035)
    looks = _looks(sheet, art)
    nudged = some(sheet, dice.weighted({0: 8, 1: 1, 2: 1}))
    for place, look in looks.items():
        spread = 0.08 if place in nudged else wobble
        sheet.put(look, place[0] - lift[place] + dice.gauss(0, spread), place[1] + dice.gauss(0, spread))
        if lift[place]:
            sheet.content[place], sheet.kinds[place] = Content.COVERED, -1
    sheet.content[(lift > 0) & (sheet.content != Content.COVERED)] = UNJUDGED
    return sheet
