"""What a game draws around and over its board: counters, boosters, pointers, dialogs and the frame's edge."""

import string

import numpy as np
from PIL import Image, ImageDraw

from .paint import BLACK, WHITE, Array, Dice, disc, ink, lettering, moved, over, sprite
from .shapes import Finish, face, outlined, shape
from .sheet import MARGIN, UNJUDGED, Content, Sheet
from .themes import recoloured, tile


def words(dice: Dice, length: int) -> str:
    return dice.choice(string.ascii_uppercase) + "".join(
        dice.choices(dice.choice((string.ascii_lowercase + "   ", string.digits)), k=length)
    )


def _write(sheet: Sheet, x: float, y: float, height: float, length: int) -> None:
    dice = sheet.dice
    colour = ink(dice.choice((WHITE, BLACK, dice.colour())))
    size = max(6, int(height * sheet.dy))
    ImageDraw.Draw(sheet.image).text(sheet.pixel(x, y), words(dice, length), colour, anchor="lm", font_size=size)


def side(sheet: Sheet, upright: bool, far: bool) -> None:
    """A bar, a caption, or a row of goals or boosters, along one side of the board."""
    dice = sheet.dice
    length, across = (sheet.rows, sheet.cols) if upright else (sheet.cols, sheet.rows)
    gap, depth = dice.choice((dice.uniform(0.05, 0.4), dice.uniform(0.2, 1.2))), dice.uniform(0.3, 1.6)
    near = across + gap if far else -gap - depth
    if dice.chance(0.6):
        start, end = (0.0, length + 0.0) if dice.chance(0.6) else sorted(dice.uniform(-1, length + 1) for _ in range(2))
        box = (near, start, near + depth, end) if upright else (start, near, end, near + depth)
        sheet.panel(*box, ink(dice.colour()))
    if dice.chance(0.6):
        size, own = min(depth, dice.uniform(0.5, 1.3)), dice.chance(0.5)
        step, start = size * dice.uniform(1.05, 1.9), dice.uniform(0, length / 2)
        button = Finish(dice).paint(dice.choice((disc(0.97), tile(dice))), dice.colour()) if dice.chance(0.5) else None
        for index in range(dice.randint(1, max(1, int((length - start) / step) + 1))):
            art = sheet.props[index % len(sheet.props)] if own else dice.picture()
            art = art if button is None else over(moved(art, 0.72), button)
            spot = near + depth / 2, start + index * step
            x, y = spot if upright else spot[::-1]
            sheet.stamp(art, x, y, size)
            if own:
                _write(sheet, x, y + size * 0.4, size * 0.4, 1)
    elif not upright:
        _write(
            sheet,
            dice.uniform(0, length / 2),
            near + depth / 2,
            min(depth, dice.uniform(0.25, 0.9)),
            dice.randint(3, 14),
        )


def _dispensers(sheet: Sheet) -> None:
    """Ornaments that sit on the top cells of some columns, and lap over them."""
    dice = sheet.dice
    art = dice.choice((dice.picture(), face(dice, Finish(dice).paint(shape(dice), dice.colour()))))
    size = dice.uniform(0.55, 1.05)
    lift = size * dice.uniform(0.15, 0.35)
    cols = set(dice.sample(range(sheet.cols), dice.choice((1, 1, 2, dice.randint(1, sheet.cols)))))
    for col in cols | {sheet.cols - 1 - col for col in cols if len(cols) < 3}:
        sheet.stamp(art, col + 0.5, np.argmax(sheet.content[:, col] != Content.HOLE) - lift, size)


def _overlay(sheet: Sheet, art: Array, size: float, at: tuple[float, float] | None = None) -> None:
    dice = sheet.dice
    x, y = at or (dice.uniform(0, sheet.cols), dice.uniform(0, sheet.rows))
    sheet.stamp(art, x, y, size)
    # Each cell's middle matters most, so its cover is measured there.
    offsets = np.linspace(0.2, 0.8, 5)
    ys, xs = (
        (np.arange(count)[:, None] + offsets - centre).ravel() / size + 0.5
        for count, centre in ((sheet.rows, y), (sheet.cols, x))
    )
    alpha = np.pad(art[..., 3], 1)
    rows, cols = (np.clip(part * len(art) + 1, 0, len(art) + 1).astype(int) for part in (ys, xs))
    sheet.cover(alpha[np.ix_(rows, cols)].reshape(sheet.rows, 5, sheet.cols, 5).mean((1, 3)))


def _dialog(sheet: Sheet) -> None:
    """A dimmed board behind a dialog cannot be played."""
    dice = sheet.dice
    sheet.image.alpha_composite(Image.new("RGBA", sheet.image.size, ink(BLACK, dice.uniform(0.4, 0.8))))
    x, y = sheet.cols * dice.uniform(-0.05, 0.2), sheet.rows * dice.uniform(0.05, 0.3)
    sheet.panel(x, y, sheet.cols - x, sheet.rows - y, ink(dice.colour()))
    for _ in range(3):
        _write(sheet, x + 0.5, dice.uniform(y + 0.4, sheet.rows - y - 0.4), dice.uniform(0.3, 0.7), sheet.cols)
    sheet.is_board, sheet.kinds[:] = False, -1
    sheet.content[sheet.content != Content.HOLE] = UNJUDGED


def _cut(sheet: Sheet) -> None:
    """The frame, or the window around the game, ends close to the board or a little way into it."""
    dice = sheet.dice
    tight = dice.chance(0.5)
    for edge, extent in enumerate((0, 0, sheet.cols, sheet.rows)):
        if tight or dice.chance(0.4):
            into = dice.weighted(
                {0: 3, -dice.uniform(0, 1): 5, dice.uniform(0, 0.38): 1.2, dice.triangular(0.52, 1, 0.6): 1.5}
            )
            sheet.view[edge] = extent - into if extent else into
    hidden = 1 - sheet.share_within(*sheet.view)
    sheet.cover(hidden)
    sheet.content[hidden > 0.5] = Content.HOLE
    colour = ink(BLACK if dice.chance(0.6) else dice.choice((dice.colour(), WHITE * dice.uniform(0.1, 0.4))))
    (left, top, right, bottom), width, height = sheet.view, sheet.cols + MARGIN, sheet.rows + MARGIN
    for x0, y0, x1, y1 in (
        (-MARGIN, -MARGIN, left, height),
        (right, -MARGIN, width, height),
        (-MARGIN, -MARGIN, width, top),
        (-MARGIN, bottom, width, height),
    ):
        sheet.box(x0, y0, x1, y1, colour)


def surround(sheet: Sheet) -> None:
    dice = sheet.dice
    for upright in (False, True):
        for far in (False, True):
            if dice.chance(0.25 if upright else 0.55):
                side(sheet, upright, far)
    if dice.chance(0.14):
        _dispensers(sheet)
    if dice.chance(0.14):  # a counter that laps over the rim
        plate = Finish(dice).paint(dice.choice((disc(0.97), shape(dice))), dice.colour())
        badge = over(sprite(moved(lettering(str(dice.randint(1, 40)), 8), 0.55), WHITE), plate)
        size = dice.uniform(0.8, 2.2)
        out, along = size * dice.uniform(0.05, 0.4), dice.choice((0.5, dice.random()))
        at = dice.choice(
            ((sheet.cols * along, sheet.rows + out), (sheet.cols * along, -out), (-out, sheet.rows * along))
        )
        _overlay(sheet, badge, size, at)
    if dice.chance(0.15):  # a pointing hand
        art = dice.choice((dice.picture(), outlined(recoloured(dice.picture(), WHITE * 0.95), 1.5, WHITE * 0.4)))
        _overlay(sheet, art, dice.uniform(0.7, 1.8))
    for _ in range(dice.weighted({0: 8, 1: 1.5, 4: 0.5})):  # cursors, arrows and floating scores
        mask = dice.choice((shape(dice), lettering(str(dice.randint(10, 500)), 8)))
        _overlay(sheet, outlined(sprite(mask, dice.choice((WHITE, dice.colour()))), 3, BLACK), dice.uniform(0.25, 0.7))
    if sheet.is_board and dice.chance(0.015):
        _dialog(sheet)
    if dice.chance(0.35):
        _cut(sheet)
