"""Outlines of pieces, and the finishes that turn an outline and a colour into a sprite."""

from math import cos, pi

import cv2
import numpy as np

from .paint import (
    ANGLE,
    BLACK,
    RADIUS,
    SIDE,
    WHITE,
    Array,
    Colour,
    Dice,
    X,
    Y,
    along,
    blur,
    disc,
    inside,
    lit,
    moved,
    over,
    sprite,
    square,
    tinted,
)

TURN = np.linspace(0, 2 * pi, 72, endpoint=False)


def _filled(xs: Array, ys: Array) -> Array:
    points = np.stack([xs, ys], 1).astype(float)
    points -= (points.min(0) + points.max(0)) / 2
    points = (points / abs(points).max() * 0.97 + 1) * SIDE / 2 - 0.5
    mask = np.zeros((SIDE, SIDE), np.uint8)
    cv2.fillPoly(mask, [np.rint(points * 16).astype(np.int32)], 255, cv2.LINE_AA, 4)
    return mask / np.float32(255)


def _polar(radii: Array, turn: float = 0, squeeze: float = 1) -> Array:
    angles = np.linspace(0, 2 * pi, len(radii), endpoint=False) + turn
    return _filled(radii * np.sin(angles) * squeeze, -radii * np.cos(angles))


def star(points: int, depth: float) -> Array:
    return _polar(np.tile([1, depth], points))


def shape(dice: Dice) -> Array:
    match dice.randrange(15):
        case 0 | 1:
            return disc(0.97)
        case 2 | 3:
            return square(dice.uniform(0.8, 0.97), dice.uniform(0, 0.5))
        case 4 | 5 | 6:
            sides = dice.choice((3, 4, 4, 5, 6, 6, 8))
            return _polar(np.ones(sides), dice.choice((0, pi / sides)), dice.choice((1, 1, 0.75)))
        case 7:
            return star(dice.choice((4, 5, 5, 6, 8)), dice.uniform(0.45, 0.75))
        case 8:
            heart = 13 * np.cos(TURN) - 5 * np.cos(2 * TURN) - 2 * np.cos(3 * TURN) - np.cos(4 * TURN)
            return _filled(16 * np.sin(TURN) ** 3, -heart)
        case 9:  # a drop
            return _filled(np.sin(TURN) * np.sin(TURN / 2) ** dice.uniform(0.4, 1) * 0.9, -np.cos(TURN))
        case 10:  # a cut diamond
            return _filled(np.array([-0.55, 0.55, 1, 0, -1]), np.array([-0.8, -0.8, -0.25, 1, -0.25]))
        case 11:  # a flower
            return _polar(1 + dice.uniform(0.06, 0.25) * np.cos(TURN * dice.randint(3, 8)))
        case 12:  # an oval, or a bean
            bean = _filled(
                np.cos(TURN), np.sin(TURN) * dice.uniform(0.45, 0.8) + dice.maybe(0.5, 0.2, 0.4) * np.cos(TURN) ** 2
            )
            return moved(bean, degrees=dice.choice((0, 45, 90, -45)))
        case 13:
            return _polar(1 + sum(dice.uniform(0, 0.15) * np.cos(k * TURN + dice.uniform(0, 7)) for k in range(2, 7)))
        case _:
            mask = dice.picture()[..., 3].copy()
            return mask if mask.mean() > 0.3 else disc(0.97)


def face(dice: Dice, body: Array) -> Array:
    apart, height, size = dice.uniform(0.2, 0.4), dice.uniform(-0.3, 0.1), dice.uniform(0.1, 0.26)

    def eyes(radius: float) -> Array:
        return inside(radius - np.hypot(abs(X) - apart, Y - height))

    if size > 0.15:
        body = tinted(body, eyes(size), WHITE)
    mouth = inside(dice.uniform(0.04, 0.12) - abs(Y - height - 0.45 + X * X * dice.uniform(-1, 2))) * (abs(X) < apart)
    return tinted(body, np.maximum(eyes(min(size, 0.11)), mouth), BLACK)


def outlined(art: Array, width: float, colour: Colour) -> Array:
    art = moved(art, 1 - width * 1.2 / SIDE * 2)
    return over(art, sprite(np.clip(blur(art[..., 3], width * 0.6) * 6, 0, 1), colour))


def pixelated(art: Array, side: int) -> Array:
    small = cv2.resize(art, (side, side), interpolation=cv2.INTER_AREA)
    small[..., 3] = small[..., 3] > 0.5
    return cv2.resize(small, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)


class Finish:
    """One artist's manner: flat, shaded, glossy, bevelled or faceted."""

    def __init__(self, dice: Dice, flat: bool = False) -> None:
        self.dice = dice
        on = 0 if flat else 1
        self.sun = dice.choice((-pi / 2, -2.2, -2.2, dice.uniform(0, 7)))
        self.gradient = on * dice.maybe(0.7, 0.05, 0.4)
        self.dome = on * dice.maybe(0.5, 0.1, 0.7)
        self.rim, self.relief = on * dice.maybe(0.65, 0.12, 0.6), dice.uniform(0.15, 0.6)
        self.facets = dice.choice((0, 0, 6, 8, 12))
        self.shine, self.shine_blur = on * dice.maybe(0.55, 0.3, 0.95), dice.uniform(0.5, 4)
        self.texture, self.grain = on * dice.maybe(0.3, 0.03, 0.2), dice.randint(5, 24)
        self.rings = on * dice.maybe(0.2, 0.08, 0.3)
        self.second_hue = on * dice.maybe(0.25, 0.1, 0.3)
        self.edge, self.edge_light = dice.maybe(0.4, 1, 4), dice.choice((-1, -0.8, -0.5, -0.3, 0.5, 1))

    def paint(self, mask: Array, colour: Colour) -> Array:
        pixels = cv2.distanceTransform(np.pad((mask > 0.5).astype(np.uint8), 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
        depth = pixels / max(1, pixels.max())
        light = self.gradient * along(self.sun) + self.dome * (np.sqrt(depth) - 0.7)
        if self.rim:
            light += np.where(depth < self.rim, self._slopes(depth), self._table())
        if self.texture:
            light += self.texture * self.dice.noise(self.grain)
        if self.rings:
            light += self.rings * np.cos(depth * self.grain)
        if self.shine:
            spot = disc(0.12 + self.shine_blur / 16, 0.45 * cos(self.sun), -0.45)
            light += self.shine * blur(spot, self.shine_blur)
        if self.edge:
            light += (self.edge_light - light) * np.clip(self.edge + 0.5 - pixels, 0, 1)
        if self.second_hue:
            colour = colour + (np.roll(colour, 1) - colour) * (self.second_hue * (1 + along(self.sun)))[..., None]
        return sprite(mask, lit(colour, light))

    def _slopes(self, depth: Array) -> Array:
        dy, dx = np.gradient(blur(depth, 1))
        facing = np.arctan2(-dy, -dx)
        if not self.facets:
            return self.relief * np.cos(facing - self.sun)
        facet = np.rint(facing / 2 / pi * self.facets).astype(int) % self.facets
        angles = np.arange(self.facets) * 2 * pi / self.facets
        return (self.relief * (np.cos(angles - self.sun) + self.dice.arrays.normal(0, 0.4, self.facets)))[facet]

    def _table(self) -> Array:
        return 0.12 * np.sign(np.sin(ANGLE * self.facets / 2 + 3 * (RADIUS > 0.3))) if self.facets > 6 else 0.0
