"""A theme is the set of plain pieces of one imagined game."""

import string
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from .paint import (
    BLACK,
    SIDE,
    WHITE,
    Array,
    Colour,
    Dice,
    blur,
    disc,
    hsv,
    lettering,
    lit,
    main_colour,
    moved,
    over,
    sprite,
    square,
    tinted,
)
from .shapes import Finish, face, outlined, pixelated, shape

# Hue, saturation and value of the colours that games tell apart, with how often each is used.
NAMED_COLOURS = {
    (0.99, 0.9, 0.9): 5,
    (0.07, 0.9, 1.0): 3,
    (0.14, 0.88, 1.0): 5,
    (0.31, 0.88, 0.75): 5,
    (0.22, 0.8, 0.9): 0.8,
    (0.51, 0.75, 0.95): 2,
    (0.6, 0.88, 0.95): 5,
    (0.66, 0.9, 0.6): 0.6,
    (0.78, 0.8, 0.85): 4,
    (0.9, 0.6, 1.0): 2,
    (0.0, 0.03, 0.92): 1.6,
    (0.6, 0.08, 0.55): 0.5,
    (0.7, 0.15, 0.2): 0.6,
    (0.07, 0.6, 0.5): 0.7,
}
FAMILIES = {
    "gems": 24,
    "one shape": 15,
    "tiles": 16,
    "pictures": 20,
    "symbols": 10,
    "recoloured": 11,
    "portraits": 2,
    "signs": 2,
}
# A player must tell two kinds apart: by a faint difference over most of the sprite, or a strong one in a small part.
MIN_WIDE_DIFFERENCE, MIN_LOCAL_DIFFERENCE = 0.08, 0.17


@dataclass
class Theme:
    pieces: list[Array]
    colours: list[Colour]
    finish: Finish
    fill: float  # a piece's side, in cells
    tiles: bool  # whether pieces are square tiles, which may touch
    one_shape: bool  # whether colour alone names a kind, so that other shapes can be its bonuses


def palette(dice: Dice, count: int) -> list[Colour]:
    if dice.chance(0.1):
        return [dice.colour() for _ in range(count)]
    if dice.chance(0.08):  # muted and earthy
        return [
            hsv(dice.choice((dice.random(), dice.uniform(0, 0.25))), dice.uniform(0.1, 0.7), dice.uniform(0.3, 0.9))
            for _ in range(count)
        ]
    left, colours = dict(NAMED_COLOURS), []
    saturation, value = 1.1 - dice.maybe(0.45, 0.1, 0.7), 1.05 - dice.maybe(0.3, 0.1, 0.55)
    for _ in range(count):
        h, s, v = named = dice.weighted(left)
        del left[named]
        colours.append(
            hsv(h + dice.gauss(0, 0.015), s * saturation + dice.gauss(0, 0.06), v * value + dice.gauss(0, 0.06))
        )
    return colours


def recoloured(art: Array, colour: Colour) -> Array:
    gray = art[..., :3].mean(2)
    return sprite(art[..., 3], lit(colour, 1.5 * (gray - np.average(gray, weights=art[..., 3] + 1e-6))))


def pictures(dice: Dice, count: int) -> list[Array]:
    """From one set: at random, on one subject, or of much the same colour."""
    source = dice.choice(dice.sets)
    manner = dice.randrange(3)
    if manner == 0:
        chosen = dice.sample(range(len(source)), count)
    elif manner == 1:
        first = dice.randrange(len(source) - 4 * count)
        chosen = dice.sample(range(first, first + 4 * count), count)
    else:
        pool = np.array(dice.sample(range(len(source)), 4 * count))
        middles = source[pool, 20:44:4, 20:44:4].mean((1, 2))
        chosen = list(pool[abs(middles - middles[0]).sum(1).argsort()[:count]])
    return [source[index] / np.float32(255) for index in chosen]


def _emblems(dice: Dice, count: int, distinct: bool) -> Callable[[Array, int], Array]:
    """A way to mark the piece of each kind."""
    manner = dice.weighted({"picture": 4, "shape": 3, "engraved": 3, "letter": 0.7, "face": 0 if distinct else 2})
    size, light, strength = dice.uniform(0.4, 1), dice.choice((WHITE, WHITE, BLACK)), dice.uniform(0.35, 1)
    arts, letters = pictures(dice, count), dice.sample(string.ascii_uppercase + string.digits, count)
    inks = palette(dice, count) if distinct and dice.chance(0.5) else [light] * count

    def mark(body: Array, kind: int) -> Array:
        if manner == "picture":
            return over(moved(arts[kind], size), body)
        if manner == "face":
            return face(dice, body)
        if manner == "engraved":
            relief = moved(recoloured(arts[kind], main_colour(body) * 0.5 + light * 0.5 * strength), size)
            return over(relief, body)
        mask = lettering(letters[kind]) if manner == "letter" else shape(dice)
        return tinted(body, moved(mask, size * 0.8) * max(strength, 0.8 * distinct), inks[kind])

    return mark


def tile(dice: Dice) -> Array:
    return square(1.03, dice.maybe(0.6, 0.1, 0.5))


def _draw(dice: Dice, count: int) -> Theme:
    family = dice.weighted(FAMILIES)
    colours = palette(dice, count)
    finish = Finish(dice, flat=dice.chance(0.45 if family == "tiles" else 0.12))
    fill = dice.triangular(0.52, 1.03, 0.92)
    tiles = family in ("tiles", "portraits") or (family == "symbols" and dice.chance(0.7))
    one_shape = False
    if family == "gems":
        if dice.chance(0.15):
            colours[0] = dice.near(colours[1], 0.05)
        pieces = [finish.paint(shape(dice), colour) for colour in colours]
        if dice.chance(0.12):
            pieces = [face(dice, piece) for piece in pieces]
    elif family == "pictures":
        pieces = pictures(dice, count)
        fill += dice.maybe(0.15, 0.05, 0.15)
    elif family == "portraits":
        mask, zoom = tile(dice), dice.uniform(1, 1.8)
        scenes = (
            over(moved(art, zoom), sprite(mask, colour))
            for art, colour in zip(pictures(dice, count), colours, strict=True)
        )
        pieces = [sprite(mask, scene[..., :3]) for scene in scenes]
    elif family == "signs":  # bare letters, or shapes in outline
        lettered, inner = dice.chance(0.5), dice.uniform(0.6, 0.8)
        masks = [lettering(sign, 9) if lettered else shape(dice) for sign in dice.sample(string.ascii_uppercase, count)]
        masks = masks if lettered else [mask * (1 - moved(mask, inner)) for mask in masks]
        pieces = [sprite(mask, colour) for mask, colour in zip(masks, colours, strict=True)]
    elif family == "recoloured":
        one_shape = dice.chance(0.4)
        arts = [dice.picture()] * count if one_shape else pictures(dice, count)
        pieces = [recoloured(art, colour) for art, colour in zip(arts, colours, strict=True)]
    else:
        mask = tile(dice) if tiles else dice.choice((disc(0.97), shape(dice)))
        marked = family == "symbols" or dice.chance(0.5)
        if family == "symbols":
            ground = dice.choice((WHITE * 0.96, dice.colour(), colours[0]))
            colours = [ground] * count
        elif marked and dice.chance(0.2):
            colours[0] = colours[1]
        if tiles and marked and dice.chance(0.3):  # among tiles, stone and wood are kinds like any other
            colours[-2:] = [hsv(0.6, 0.1, dice.uniform(0.3, 0.6)), hsv(0.08, 0.65, dice.uniform(0.35, 0.7))]
        pieces = [finish.paint(mask, colour) for colour in colours]
        if marked:
            mark = _emblems(dice, count, distinct=family == "symbols")
            pieces = [mark(piece, kind) for kind, piece in enumerate(pieces)]
        one_shape = not marked
        if one_shape and dice.chance(0.15):
            state = dice.getstate()
            for kind, piece in enumerate(pieces):
                dice.setstate(state)  # the same face on all
                pieces[kind] = face(dice, piece)
        if marked and not tiles and dice.chance(0.3):
            pieces[-1] = dice.choice((dice.picture(), finish.paint(shape(dice), colours[-1])))
    if dice.chance(0.4 if one_shape or family == "symbols" else 0.22):
        _make_lookalikes(dice, pieces, colours, family == "symbols")
    if family in ("pictures", "symbols"):
        colours = [main_colour(piece) for piece in pieces]
    if tiles:
        fill = dice.choice((1.0, dice.uniform(0.92, 1), dice.uniform(0.8, 0.97)))
    else:
        pieces = _touched_up(dice, pieces)
    if dice.chance(0.08):
        side = dice.choice((12, 16, 16, 22, 32))
        pieces = [pixelated(piece, side) for piece in pieces]
    return Theme(pieces, colours, finish, fill, tiles, one_shape)


def _make_lookalikes(dice: Dice, pieces: list[Array], colours: list[Colour], by_symbol: bool) -> None:
    """Makes one kind barely differ from another. Such games are rare, but they are where readers invent swaps."""
    model = pieces[0]
    if by_symbol:
        size, ground = dice.uniform(0.35, 0.65), model[SIDE // 2, SIDE // 10, :3]
        body = tinted(model, square(0.8, 0.2), ground)
        for kind, art in enumerate(pictures(dice, 2)):
            pale = tinted(art, np.full((SIDE, SIDE), dice.uniform(0, 0.5), np.float32), ground)
            pieces[kind] = over(moved(pale, size), body)
        return
    shift = dice.arrays.normal(0, 1, 3).astype(np.float32)
    shift -= shift.mean() * 0.7  # mostly of hue: a change of brightness alone is a highlight
    shift *= dice.log_uniform(0.11, 0.45) / abs(shift).max()
    pieces[1], colours[1] = (
        sprite(model[..., 3], np.clip(model[..., :3] + shift, 0, 1)),
        np.clip(colours[0] + shift, 0, 1),
    )


def _touched_up(dice: Dice, pieces: list[Array]) -> list[Array]:
    if dice.chance(0.25):
        width, colour = dice.uniform(1, 3), dice.choice((BLACK, BLACK, WHITE))
        pieces = [outlined(piece, width, colour) for piece in pieces]
    if dice.chance(0.3):
        x, y, soft, dark = dice.uniform(0, 0.08), dice.uniform(0, 0.1), dice.uniform(0.5, 2.5), dice.uniform(0.3, 0.8)
        pieces = [moved(piece, 0.92) for piece in pieces]
        pieces = [over(piece, sprite(blur(moved(piece[..., 3], 1, x, y), soft) * dark, BLACK)) for piece in pieces]
    if dice.chance(0.15):
        pieces = [moved(piece, dice.uniform(0.72, 1)) for piece in pieces]
    return pieces


def _is_playable(pieces: list[Array]) -> bool:
    small = np.array([cv2.resize(piece, (16, 16), interpolation=cv2.INTER_AREA) for piece in pieces])
    flat = (small[..., :3] * small[..., 3:] + 0.4 * (1 - small[..., 3:])).reshape(len(pieces), -1, 3)
    gaps = np.sort(abs(flat[:, None] - flat).max(3), axis=2) + np.eye(len(pieces))[..., None]
    apart = (gaps[..., -128:].mean(2) > MIN_WIDE_DIFFERENCE) | (gaps[..., -20:].mean(2) > MIN_LOCAL_DIFFERENCE)
    return bool(apart.all() and small[..., 3].mean((1, 2)).min() > 0.12)


def theme(dice: Dice, count: int) -> Theme:
    while not _is_playable((drawn := _draw(dice, count)).pieces):
        pass
    return drawn
