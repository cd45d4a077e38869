"""Grids that are not match-3 boards: menus, inventories and other puzzles."""

import string
from collections.abc import Callable
from functools import cache

import numpy as np

from . import layouts
from .boards import ground
from .paint import BLACK, WHITE, Array, Dice, disc, hsv, ink, lettering, moved, over, sprite, tinted
from .shapes import Finish, outlined, shape, star
from .sheet import UNJUDGED, Sheet
from .themes import palette, pictures, recoloured, theme, tile

# The sprites, and for each cell the index of its sprite, or -1.
Decoy = tuple[list[Array], Array]
Size = tuple[int, int]


@cache
def _text(text: str) -> Array:
    return moved(lettering(text), 0.55)


def _thinned(dice: Dice, grid: Array, share: float) -> Array:
    return np.where(dice.arrays.random(grid.shape) < share, -1, grid)


def _relative(dice: Dice, art: Array) -> Array:
    art = tinted(art, np.clip(dice.noise(4) * 0.25 + dice.uniform(0.1, 0.4), 0, 1), dice.colour() * 0.8)
    return moved(art, dice.uniform(0.6, 1), dice.gauss(0, 0.05), dice.gauss(0, 0.05), dice.gauss(0, 15))


def _inventory(dice: Dice, size: Size) -> Decoy:
    """Items that seldom repeat, or that are sorted, and then empty slots."""
    cells = size[0] * size[1]
    arts = pictures(dice, min(cells, 60))
    if dice.chance(0.3):  # a collection of one sort of thing, no two quite the same
        models = arts[: dice.randint(2, 10)]
        arts = [_relative(dice, dice.choice(models)) for _ in arts]
    elif dice.chance(0.5):  # all in a few colours, so that they are alike without being twins
        shades = palette(dice, dice.randint(2, 7))
        arts = [recoloured(art, dice.near(dice.choice(shades), 0.05)) for art in arts]
    runs = dice.arrays.geometric(dice.choice((1, 1, 0.7, 0.35)), cells)
    order = np.repeat(np.arange(cells) % len(arts), runs)[:cells]
    if dice.chance(0.3):
        order = dice.arrays.integers(0, dice.randint(min(16, len(arts)), len(arts)), cells)
    if dice.chance(0.4):
        finish, mask = Finish(dice), dice.choice((tile(dice), disc(0.97)))
        frames = [finish.paint(mask, colour) for colour in palette(dice, dice.randint(1, 5))]
        arts = [over(moved(art, 0.8), dice.choice(frames)) for art in arts]
    if dice.chance(0.3):  # counts
        arts = [over(sprite(moved(_text(str(dice.randint(1, 99))), 0.7, 0.5, 0.65), WHITE), art) for art in arts]
    if dice.chance(0.4):
        order[dice.randint(cells // 3, cells) :] = -1
    return arts, _thinned(dice, order.reshape(size), dice.maybe(0.3, 0.05, 0.6))


def _levels(dice: Dice, size: Size) -> Decoy:
    """Numbered buttons, as in a level list or a calendar."""
    cells, finish, mask = size[0] * size[1], Finish(dice), dice.choice((tile(dice), disc(0.97), shape(dice)))
    bodies = [finish.paint(mask, colour) for colour in palette(dice, dice.choice((1, 1, 2, 4)))]
    stars = [sum(moved(star(5, 0.5), 0.25, x, 0.7) for x in (-0.5, 0, 0.5)[:count]) for count in (1, 2, 3)]
    reached, colour, rated = dice.randint(1, min(cells, 60)), dice.choice((WHITE, BLACK)), dice.chance(0.5)
    arts = [tinted(dice.choice(bodies), _text(str(number + 1)), colour) for number in range(reached)]
    if rated:
        arts = [over(sprite(dice.choice(stars), hsv(0.13, 0.9, 1)), art) for art in arts]
    arts.append(over(moved(dice.picture(), 0.5), finish.paint(mask, dice.colour())))
    return arts, np.minimum(np.arange(cells), reached).reshape(size)


def _letters(dice: Dice, size: Size) -> Decoy:
    """A word search, a crossword, a keyboard or a sudoku."""
    finish, mask, colour = Finish(dice, flat=dice.chance(0.6)), tile(dice), dice.choice((WHITE, BLACK, dice.colour()))
    bodies = [finish.paint(mask * dice.chance(0.8), dice.colour()) for _ in range(dice.choice((1, 1, 2, 3)))]
    if dice.chance(0.5):
        signs, grid = string.ascii_uppercase, dice.arrays.integers(0, 26, size)
    else:
        row, col = np.mgrid[: size[0], : size[1]]
        signs, grid = "123456789", dice.arrays.permutation(9)[(row * 3 + row // 3 + col) % 9]
        grid = grid[dice.arrays.permutation(size[0])][:, dice.arrays.permutation(size[1])]
    arts = [over(sprite(_text(sign), colour), dice.choice(bodies)) for sign in signs]
    return [*arts, bodies[0]], _thinned(dice, grid, dice.maybe(0.6, 0.1, 0.65)) % (len(arts) + 1)


def _powers(dice: Dice, size: Size) -> Decoy:
    """2048."""
    finish, mask, hue = Finish(dice, flat=dice.chance(0.8)), tile(dice), dice.choice((0.1, dice.random()))
    shades = [hsv(hue - 0.02 * (power % 6), 0.08 + 0.12 * min(power, 5), 0.93) for power in range(11)]
    shades = palette(dice, 11) if dice.chance(0.2) else shades
    arts = [
        tinted(finish.paint(mask, shade), _text(str(2 << power)), WHITE * (1 if power > 1 else 0.4))
        for power, shade in enumerate(shades)
    ]
    return arts, _thinned(dice, np.minimum(dice.arrays.geometric(0.3, size) - 1, 10), dice.uniform(0, 0.6))


def _mines(dice: Dice, size: Size) -> Decoy:
    mines = dice.arrays.random(size) < dice.uniform(0.1, 0.22)
    padded = np.pad(mines, 1).astype(int)
    counts = sum(padded[y : y + size[0], x : x + size[1]] for y in range(3) for x in range(3))
    shade = dice.choice((WHITE * 0.75, dice.colour()))
    blank, closed = (
        Finish(dice, flat=True).paint(tile(dice), shade),
        Finish(dice).paint(tile(dice), dice.near(shade, 0.1)),
    )
    arts = [blank, *(tinted(blank, _text(str(n + 1)), colour) for n, colour in enumerate(palette(dice, 8)))]
    arts += [closed, over(moved(dice.picture(), 0.6), closed)]
    hidden = dice.noise(3, size[::-1]) > dice.uniform(-0.5, 1.5)
    return arts, np.where(hidden, 9, np.where(mines, dice.choice((9, 10)), counts))


def _two_sides(dice: Dice, size: Size) -> Decoy:
    """Chess, draughts, reversi, go or four in a row."""
    sides = dice.choice(([WHITE * 0.95, WHITE * 0.15], palette(dice, 2)))
    row, col = np.mgrid[: size[0], : size[1]]
    if dice.chance(0.5):
        arts = [Finish(dice).paint(disc(0.97), side) for side in sides]
        filled = dice.choice(
            (dice.noise(3, size[::-1]) > -0.4, (row + col) % 2 == 0, row >= dice.arrays.integers(0, size[0], size[1]))
        )
        return arts, _thinned(dice, np.where(filled, dice.arrays.integers(0, 2, size), -1), dice.maybe(0.5, 0, 0.5))
    men = pictures(dice, 6)
    flat = dice.chance(0.5)
    arts = [
        outlined(sprite(man[..., 3], side) if flat else recoloured(man, side), 1.5, BLACK)
        for side in sides
        for man in men
    ]
    rank = np.minimum(row, size[0] - 1 - row)
    home = np.array([1, 2, 3, 4, 5, 3, 2, 1])[col % 8]
    grid = np.where(rank < 2, np.where(rank == 0, home, 0) + 6 * (row > 1), -1).ravel()
    for _ in range(int(dice.log_uniform(1, 90))):
        start, end = dice.randrange(grid.size), dice.randrange(grid.size)
        if grid[start] >= 0:
            grid[end], grid[start] = grid[start], -1
    return arts, grid.reshape(size)


def _clumps(dice: Dice, size: Size) -> Decoy:
    """Falling blocks, block puzzles, flow lines and jigsaws: neighbours share a colour by design."""
    arts, grid = theme(dice, dice.randint(3, 7)).pieces, np.full(size, -1)
    if dice.chance(0.7):
        finish, mask = Finish(dice), tile(dice)
        arts = [finish.paint(mask, colour) for colour in palette(dice, len(arts))]
    floor = dice.choice((0, dice.randrange(size[0] - 2)))
    for _ in range(int(grid.size * dice.uniform(0.15, 0.9))):
        walk = [(dice.randrange(floor, size[0]), dice.randrange(size[1]))]
        for _ in range(14):
            (row, col), (down, right) = dice.choice(walk), dice.choice(((0, 1), (1, 0), (0, -1), (-1, 0)))
            step = row + down, col + right
            if (
                len(walk) < 5
                and 0 <= step[0] < size[0]
                and 0 <= step[1] < size[1]
                and grid[step] < 0
                and step not in walk
            ):
                walk.append(step)
        if len(walk) >= 4 and grid[walk[0]] < 0:
            grid[tuple(np.array(walk).T)] = dice.randrange(len(arts))
    return arts, grid


def _pattern(dice: Dice, size: Size) -> Decoy:
    """Wallpaper, rows of bricks or invaders, and colour charts."""
    row, col = np.mgrid[: size[0], : size[1]]
    if dice.chance(0.2):
        mask = tile(dice)
        shades = [hsv(c / size[1], 0.3 + r / size[0], 1.2 - 0.7 * r / size[0]) for r, c in np.ndindex(size)]
        return [sprite(mask, shade) for shade in shades], row * size[1] + col
    arts = theme(dice, dice.randint(2, 6)).pieces
    grid = dice.choice((row, col, row // 2, row + col, row * 2 + col, row % 2 * 2 + col % 2))
    return arts, _thinned(dice, grid % len(arts), dice.maybe(0.4, 0, 0.3))


def _pairs(dice: Dice, size: Size) -> Decoy:
    """Mahjong and memory games: many faces, each two or four times."""
    cells = size[0] * size[1]
    body = Finish(dice).paint(tile(dice), dice.choice((WHITE * 0.95, dice.colour())))
    count = min(40, max(cells // 4, min(cells // 2, 15)))
    arts = [over(moved(art, 0.75), body) for art in pictures(dice, count)]
    grid = _thinned(dice, dice.arrays.permutation(np.arange(cells) % count).reshape(size), dice.maybe(0.7, 0, 0.8))
    if dice.chance(0.5):
        return [*arts, Finish(dice).paint(tile(dice), dice.colour())], grid % (count + 1)
    return arts, grid


def _map(dice: Dice, size: Size) -> Decoy:
    """Terrain or walls, with a few things standing about."""
    mask = np.ones_like(disc(1))
    floors = [Finish(dice).paint(mask, dice.colour()) for _ in range(dice.randint(2, 4))]
    field = dice.noise(dice.randint(3, 6), size[::-1])
    grid = np.clip((field + 1.5) / 3 * len(floors), 0, len(floors) - 1).astype(int)
    things = [over(art, floors[0]) for art in pictures(dice, dice.randint(1, 8))]
    standing = dice.arrays.random(size) < dice.uniform(0.05, 0.4)
    return floors + things, np.where(standing, dice.arrays.integers(0, len(things), size) + len(floors), grid)


DECOYS: dict[Callable[[Dice, Size], Decoy], float] = {
    _inventory: 6,
    _levels: 1.5,
    _letters: 2,
    _powers: 1,
    _mines: 1.5,
    _two_sides: 2.5,
    _clumps: 2.5,
    _pattern: 1.5,
    _pairs: 1.5,
    _map: 1.5,
}


def decoy(dice: Dice) -> Sheet:
    make = dice.weighted(DECOYS)
    size = (dice.choice((4, 4, 4, 5)),) * 2 if make is _powers else layouts.size(dice)
    size = (8, 8) if make is _two_sides and dice.chance(0.6) else size
    sheet = Sheet(dice, *size)
    arts, grid = make(dice, size)
    sheet.props = arts[:6]
    sheet.content[:] = UNJUDGED
    ground(sheet, np.ones(size, bool))
    if make is _two_sides and dice.chance(0.6):
        squares = ink(dice.near(WHITE * 0.88, 0.1)), ink(dice.colour() * 0.7)
        for row, col in np.ndindex(size):
            sheet.box(col, row, col + 1, row + 1, squares[(row + col) % 2])
    fill = 1.01 if make in (_map, _mines) else dice.triangular(0.55, 1.02, 0.92)
    for row, col in np.argwhere(grid >= 0).tolist():
        sheet.put([(arts[grid[row, col]], fill)], row, col)
    return sheet


def heap(dice: Dice) -> Sheet:
    """A game's pieces off any square lattice: a title picture, or a bubble shooter's staggered rows."""
    sheet = Sheet(dice, *layouts.size(dice))
    art = theme(dice, dice.randint(3, 7))
    sheet.props = art.pieces
    if dice.chance(0.4):
        places = [(row * 0.87, col + row % 2 / 2) for row, col in np.ndindex(sheet.rows, sheet.cols)]
    else:
        count = int(sheet.content.size * dice.uniform(0, 1.5))
        places = [(dice.uniform(0, sheet.rows), dice.uniform(0, sheet.cols)) for _ in range(count)]
    for row, col in places:
        sheet.put([(dice.choice(art.pieces), art.fill)], row, col)
    return sheet
