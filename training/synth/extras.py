"""All that stands on a board besides plain pieces: bonuses, specials, obstacles, locks and highlights."""

from collections.abc import Callable
from math import pi

import numpy as np

from .paint import (
    ANGLE,
    BLACK,
    RADIUS,
    WHITE,
    Array,
    Colour,
    Dice,
    X,
    Y,
    along,
    blur,
    disc,
    hsv,
    inside,
    lettering,
    lit,
    moved,
    over,
    sprite,
    square,
    tinted,
)
from .shapes import Finish, shape, star
from .themes import Theme, recoloured

# Sprites from the bottom up, each with its side in cells.
Look = list[tuple[Array, float]]


def _wood(dice: Dice) -> Colour:
    return hsv(dice.uniform(0.05, 0.11), dice.uniform(0.4, 0.85), dice.uniform(0.45, 0.9))


def _stone(dice: Dice) -> Colour:
    return hsv(dice.choice((0.08, 0.6, dice.random())), dice.uniform(0, 0.3), dice.uniform(0.25, 0.85))


def _ice(dice: Dice) -> Colour:
    return hsv(dice.uniform(0.48, 0.62), dice.uniform(0, 0.5), dice.uniform(0.85, 1))


def _glow_colour(dice: Dice) -> Colour:
    return dice.choice((WHITE, hsv(dice.uniform(0.04, 0.16), dice.uniform(0.4, 1), 1), hsv(dice.random(), 0.6, 1)))


def flare(dice: Dice) -> Array:
    thin = dice.uniform(8, 25)
    rays = np.exp(-thin * np.minimum(abs(X), abs(Y))) * np.clip(1 - RADIUS, 0, 1) + np.exp(-25 * RADIUS**2)
    return sprite(np.clip(rays * dice.uniform(0.7, 1.5), 0, 1), dice.near(WHITE, 0.1))


def _aura(dice: Dice, piece: Array, colour: Colour, ragged: float) -> Array:
    halo = blur(moved(piece[..., 3], 0.74), dice.uniform(2, 5)) * dice.uniform(1.5, 3)
    return sprite(np.clip(halo * (1 + ragged * dice.noise(14)), 0, 1), lit(colour, ragged * dice.noise(12)))


def bonus(dice: Dice, theme: Theme, reshape: bool) -> Callable[[int], Look]:
    """One sort of bonus, as a way to draw it for any kind."""
    reshaped = 4 if theme.one_shape else 0.7
    sort = dice.weighted({"stripes": 4, "wrapper": 2, "flame": 2, "flare": 1.5, "badge": 3, "shape": reshaped})
    sort = "shape" if reshape else sort
    width, glow, other = dice.uniform(8, 18), _glow_colour(dice), shape(dice)
    sign = dice.choice((star(4, 0.4), star(5, 0.45), lettering(dice.choice("+X235$"), 9), shape(dice)))
    badge = dice.choice((sprite(sign, dice.choice((WHITE, BLACK, glow))), dice.picture()))
    corner = dice.choice((0, 0.55))
    badge = moved(badge, dice.uniform(0.3, 0.55), corner, corner * dice.choice((1, -1)))
    brighter = dice.maybe(0.4, 0.05, 0.3)

    def draw(kind: int) -> Look:
        piece, colour, fill = theme.pieces[kind], theme.colours[kind], theme.fill
        bright = tinted(piece, np.full_like(X, brighter), WHITE)
        if sort == "stripes":
            bands = np.sin((along(dice.choice((0, pi / 2, pi / 2, 0.8))) + 0.1 * RADIUS**2) * width)
            return [(tinted(piece, inside((bands - 0.2) / 8) * 0.9, WHITE), fill)]
        if sort == "wrapper":
            folds = lit(colour, 0.25 + 0.15 * dice.noise(9) + 0.25 * (abs(X) > 0.7))
            wrapper = square(0.97, 0.2) * inside(0.8 + 0.2 * abs(X) - abs(Y))
            return [(sprite(wrapper * 0.85, folds), max(fill, 0.88)), (bright, fill * 0.75)]
        if sort == "flame":
            return [(_aura(dice, piece, glow if brighter else colour, 0.4), fill * 1.45), (bright, fill)]
        if sort == "flare":
            return [(_aura(dice, piece, colour, 0), fill * 1.4), (bright, fill), (flare(dice), dice.uniform(1, 2))]
        if sort == "badge":
            return [(over(badge, bright), fill)]
        return [(theme.finish.paint(other, colour), fill)]

    return draw


def special(dice: Dice, theme: Theme) -> Look:
    """A piece of no kind, such as a colour bomb or a rocket."""
    mask = dice.choice((disc(0.95), theme.pieces[0][..., 3], shape(dice)))
    sort = dice.randrange(4)
    if sort == 0:
        return [(dice.picture(), dice.uniform(0.8, 1))]
    if sort == 1:
        phase = dice.choice((ANGLE + RADIUS * dice.uniform(0, 5), along(dice.uniform(0, 7)) * 4, 2 * dice.noise(4)))
        art = sprite(mask, np.clip(0.6 + 0.6 * np.cos(phase[..., None] + np.array([0, 2.1, 4.2])), 0, 1))
    else:
        art = Finish(dice).paint(mask, dice.near(np.array([0.2, 0.14, 0.12]), 0.07))
        for _ in range(dice.choice((1, 14, 20))):
            spot = disc(dice.uniform(0.08, 0.14), dice.uniform(-0.7, 0.7), dice.uniform(-0.7, 0.7))
            art = tinted(art, spot, hsv(dice.random(), 0.8, 1))
    return [(art, max(0.8, theme.fill))]


def _cracked(dice: Dice, art: Array) -> Array:
    cracks = inside((0.1 - abs(dice.noise(dice.randint(3, 5)))) / 4) * (dice.noise(3) > -0.3)
    return tinted(art, cracks * dice.uniform(0.3, 0.8), dice.choice((BLACK, BLACK, WHITE)))


def _crate(dice: Dice) -> Array:
    planks = -0.35 * (np.cos(dice.choice((X, Y)) * pi * dice.randint(2, 5)) > 0.88) - dice.uniform(0, 0.25)
    beams = 1 - square(dice.uniform(0.62, 0.8), 0)
    for angle in dice.sample((pi / 4, -pi / 4), dice.choice((0, 1, 2, 2))):
        beams = np.maximum(beams, inside(0.13 - abs(along(angle))))
    light = planks * (1 - beams) + 0.1 * beams - 0.6 * blur(beams, 1.5) * (1 - beams) + 0.04 * dice.noise(16)
    return sprite(square(0.98, dice.uniform(0, 0.25)), lit(_wood(dice), light))


def _obstacle_art(dice: Dice, sort: str) -> Array:
    block, finish = square(1, dice.uniform(0.02, 0.55)), Finish(dice)
    if sort == "crate":
        return _crate(dice)
    if sort == "bubble":
        film = disc(0.95) * np.minimum(1, dice.uniform(0.15, 0.85) + 0.4 * RADIUS**4)
        return over(
            sprite(blur(disc(0.15, -0.4, -0.45), 1.5) * 0.8, WHITE),
            sprite(
                film,
                lit(_ice(dice), dice.uniform(-0.3, 0.3) * RADIUS**2 + dice.uniform(0, 0.2) * along(dice.uniform(0, 7))),
            ),
        )
    if sort == "swirl":
        turns = np.sin(ANGLE * dice.choice((1, 5, 6, 8)) + RADIUS * dice.uniform(2, 14))
        cream = finish.paint(block, dice.choice((dice.near(WHITE * 0.92, 0.04), _stone(dice), WHITE * 0.15)))
        return tinted(cream, (0.5 + turns / 2) * dice.uniform(0.25, 0.8), dice.choice((_stone(dice), dice.colour())))
    if sort == "picture":
        return dice.picture()
    if sort == "rock":
        block = dice.choice((block, inside(0.9 + 0.06 * dice.noise(5) - (X**4 + Y**4) ** 0.25)))
        finish.texture = dice.uniform(0, 0.12)
    colour = {"rock": _stone, "ice": _ice, "slab": _wood}.get(sort, Dice.colour)(dice)
    if sort == "rock" and dice.chance(0.45):  # sandstone
        colour = hsv(dice.uniform(0.05, 0.12), dice.uniform(0.2, 0.5), dice.uniform(0.55, 0.9))
    art = finish.paint(block, colour * (dice.uniform(0.4, 1) if sort == "slab" else 1))
    if sort in ("slab", "block") and dice.chance(0.5):  # chocolate or bricks
        count = dice.choice((2, 2, 3, 4))
        stagger = dice.choice((0, pi)) * np.floor((Y + 1) * count / 2)
        joints = np.maximum(np.cos((X + 1) * pi * count + stagger), np.cos((Y + 1) * pi * count)) > 0.85
        return tinted(art, joints * np.float32(0.5), BLACK)
    if sort == "block":
        emblem = dice.picture()
        return over(moved(recoloured(emblem, colour) if dice.chance(0.7) else emblem, dice.uniform(0.5, 0.9)), art)
    return _cracked(dice, art) if dice.chance(0.5) else art


def obstacle(dice: Dice, laid_out: bool, among_tiles: bool) -> list[Look]:
    """One obstacle in its states of damage. One that could pass for a piece is told by its layout alone."""
    vague = 0.0 if among_tiles and not laid_out else 1.0
    sorts = {
        "crate": 1 + 2 * vague,
        "rock": 0.3 + 4 * vague,
        "bubble": 1.2 * vague,
        "ice": 1.5 * vague,
        "swirl": 2 * vague,
        "slab": 1.5 * vague,
    }
    sort = dice.weighted(sorts | {"block": 2.5 * vague, "picture": 2.0 * laid_out})
    art, size = _obstacle_art(dice, sort), dice.triangular(0.72 if sort == "bubble" else 0.86, 1.03, 0.98)
    states = [art]
    for _ in range(dice.choice((0, 0, 1, 2))):
        patch = inside(dice.noise(3) / 4) * dice.uniform(0.2, 0.7)
        states.append(dice.choice((_cracked(dice, art), tinted(art, patch, dice.colour()))))
    return [[(state, size)] for state in states]


def lock(dice: Dice) -> Array:
    """What holds a piece in its place: ropes, chains, bars, a web or ice. It is drawn over the piece."""
    sort = dice.weighted({"ropes": 5, "bars": 2, "web": 1, "ice": 3, "padlock": 1})
    colour = dice.choice((_wood(dice), _wood(dice), _stone(dice), WHITE * 0.1, hsv(0.3, 0.8, 0.55)))
    width = dice.uniform(0.05, 0.17)
    if sort == "ice":
        film = dice.choice((_ice(dice), _ice(dice), hsv(dice.random(), 0.6, 0.95)))
        art = Finish(dice).paint(square(1, dice.uniform(0.05, 0.5)), film)
        art[..., 3] *= np.clip(dice.uniform(0.4, 0.7) + 0.3 * (1 - square(0.82, 0.3)) + 0.08 * dice.noise(6), 0, 1)
        return _cracked(dice, art) if dice.chance(0.5) else art
    if sort == "padlock":
        shackle = (disc(0.32, 0, -0.15) - disc(0.18, 0, -0.15)) * (Y < 0)
        body = np.maximum(shackle, moved(square(0.42, 0.1), 1, 0, 0.3)) - disc(0.09, 0, 0.3)
        gold = dice.choice((hsv(0.13, 0.8, 0.9), _stone(dice)))
        return over(Finish(dice).paint(body, gold), sprite(square(1, 0.2) * dice.uniform(0, 0.5), BLACK))
    if sort == "ropes":
        angles = dice.choice(((pi / 4, -pi / 4),) * 5 + ((0, pi / 2), (pi / 4,), (1.2, -1.2)))
        distance = np.min([abs(along(angle)) for angle in angles], 0) + dice.maybe(0.3, 0.02, 0.05) * dice.noise(6)
    elif sort == "bars":
        count = dice.uniform(1.3, 2.2)
        across = dice.choice(((X,), (X, Y), (along(pi / 4), along(-pi / 4))))
        distance, width = np.min([abs((line * count + 0.5) % 1 - 0.5) / count for line in across], 0), width * 0.65
    else:
        distance = np.minimum(abs(np.sin(ANGLE * 4)) * RADIUS / 4, abs(np.sin(RADIUS * 9)) / 9)
        colour, width = WHITE * 0.92, 0.035
    if dice.chance(0.6 if sort == "bars" else 0.2):
        distance = np.minimum(distance, abs(np.maximum(abs(X), abs(Y)) - 0.92))
    twist = dice.uniform(0, 0.3) * np.sin(RADIUS * dice.uniform(15, 35))
    light = 0.2 + twist - dice.uniform(0.2, 0.9) * (distance / width) ** 2
    art = sprite(inside(width - distance) * square(1, dice.uniform(0.1, 0.9)), lit(colour, light))
    if sort == "ropes" and dice.chance(0.3):  # a knot
        art = over(sprite(disc(width * 2), lit(colour, 0.2 - RADIUS / width / 3)), art)
    return art


def highlighted(dice: Dice, look: Look) -> Look:
    """A piece that is selected, hinted or glinting, and no less movable for it."""
    (piece, size), colour = look[-1], _glow_colour(dice)
    match dice.randrange(8):
        case 0 | 1:
            corner, thick = dice.uniform(0, 0.5), dice.uniform(0.05, 0.16)
            frame = square(0.98, corner) - square(0.98 - thick, corner)
            frame *= np.minimum(abs(X), abs(Y)) > dice.choice((-1, -1, 0.45))
            return [*look, (sprite(blur(frame, dice.uniform(0.4, 2)), colour), dice.uniform(0.95, 1.1))]
        case 2:
            return [(_aura(dice, piece, colour, 0), size * 1.45), (piece, size * dice.uniform(1, 1.12))]
        case 3:
            return [(sprite(square(1, 0.2) * dice.uniform(0.3, 0.9), colour), 1), *look]
        case 4:
            return [
                (tinted(piece, np.full_like(X, dice.uniform(0.08, 0.3)), dice.choice((WHITE,) * 5 + (BLACK,))), size)
            ]
        case 5:
            return [(moved(piece, degrees=dice.uniform(-20, 20)), size * dice.uniform(0.82, 1.2))]
        case 6:  # a blink
            return [(tinted(piece, inside(0.16 - np.hypot(abs(X) - 0.3, Y + 0.15)), piece[40, 32, :3]), size)]
        case _:
            glint = moved(flare(dice), dice.uniform(0.3, 0.7), dice.uniform(-0.5, 0.5), dice.uniform(-0.5, 0.5))
            return [*look, (glint, 1)]
