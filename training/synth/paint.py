"""Sprites as small float arrays (RGBA, 0 to 1), and the few operations that all art is made of."""

import colorsys
import math
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw

Array = Any  # NumPy's types say nothing of shapes, which are what matters here
Colour = Any  # three floats in an array

SIDE = 64
Y, X = (np.mgrid[:SIDE, :SIDE].astype(np.float32) + 0.5) / SIDE * 2 - 1
RADIUS, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)
WHITE, BLACK = np.ones(3, np.float32), np.zeros(3, np.float32)


class Dice(random.Random):
    """The one source of chance, which also holds the picture sets to draw from."""

    def __init__(self, seed: int, sets: Sequence[Array]) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)
        self.sets = sets

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def maybe(self, probability: float, low: float, high: float) -> float:
        return self.uniform(low, high) if self.chance(probability) else 0.0

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def weighted(self, options: Mapping[Any, float]) -> Any:
        return self.choices(list(options), list(options.values()))[0]

    def colour(self) -> Colour:
        if self.chance(0.2):
            return WHITE * self.choice((0.0, 1.0, 0.93, 0.12, self.random()))
        return hsv(self.random(), self.random(), self.random() ** 0.7)

    def near(self, colour: Colour, spread: float) -> Colour:
        return np.clip(colour + self.gauss(0, spread) + self.arrays.normal(0, spread / 2, 3), 0, 1).astype(np.float32)

    def picture(self) -> Array:
        return self.choice(self.choice(self.sets)) / np.float32(255)

    def noise(self, cells: int, size: tuple[int, int] = (SIDE, SIDE)) -> Array:
        """Smooth noise about zero, with `cells` bumps across."""
        coarse = self.arrays.standard_normal((cells, cells), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def load_sets(folder: Path, names: Sequence[str]) -> list[Array]:
    return [np.asarray(Image.open(folder / f"{name}.png")).reshape(-1, SIDE, SIDE, 4) for name in names]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    return np.array(colorsys.hsv_to_rgb(hue % 1, min(1, max(0, saturation)), min(1, max(0, value))), np.float32)


def ink(colour: Colour, alpha: float = 1) -> tuple[int, ...]:
    """A colour as Pillow takes it."""
    return tuple(int(min(1, max(0, part)) * 255) for part in (*colour, alpha))


def inside(distance: Array) -> Array:
    """A smooth-edged mask of where `distance` is positive."""
    return np.clip(distance * SIDE / 2 + 0.5, 0, 1).astype(np.float32)


def along(angle: float) -> Array:
    return X * math.cos(angle) + Y * math.sin(angle)


def disc(radius: float, x: float = 0, y: float = 0) -> Array:
    return inside(radius - np.hypot(X - x, Y - y))


def square(half: float, corner: float) -> Array:
    corner = max(0.02, min(corner, half))
    return inside(corner - np.hypot(np.maximum(abs(X) - half + corner, 0), np.maximum(abs(Y) - half + corner, 0)))


def blur(array: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(array, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)


def sprite(mask: Array, colour: Array) -> Array:
    result = np.empty((SIDE, SIDE, 4), np.float32)
    result[..., :3], result[..., 3] = colour, mask
    return result


def lit(colour: Array, light: Array) -> Array:
    """Towards white where `light` is positive, and towards black where it is negative."""
    light = np.clip(light, -1, 1)[..., None]
    return colour * (1 - abs(light)) + np.maximum(light, 0)


def over(top: Array, bottom: Array) -> Array:
    alpha = top[..., 3] + bottom[..., 3] * (1 - top[..., 3])
    result = cv2.blendLinear(top, bottom, top[..., 3] + 1e-3, alpha - top[..., 3] + 1e-3)
    result[..., 3] = alpha
    return result


def tinted(base: Array, mask: Array, colour: Array) -> Array:
    """Paints on a sprite without changing its outline."""
    return sprite(base[..., 3], base[..., :3] + (colour - base[..., :3]) * mask[..., None])


def moved(array: Array, scale: float = 1, x: float = 0, y: float = 0, degrees: float = 0) -> Array:
    matrix = cv2.getRotationMatrix2D(((SIDE - 1) / 2, (SIDE - 1) / 2), degrees, scale)
    matrix[:, 2] += (x * SIDE / 2, y * SIDE / 2)
    return cv2.warpAffine(blur(array, 0.35 / scale) if scale < 0.6 else array, matrix, (SIDE, SIDE))


def lettering(text: str, weight: int = 5) -> Array:
    """A mask of the text, as large as fits."""
    page = np.zeros((2 * SIDE, SIDE * (len(text) + 1)), np.uint8)
    cv2.putText(page, text, (8, SIDE + 16), cv2.FONT_HERSHEY_SIMPLEX, 2, 255, weight, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(page)
    scale = (SIDE - 2) / max(width, height)
    matrix = np.array([[scale, 0, SIDE / 2 - scale * (x + width / 2)], [0, scale, SIDE / 2 - scale * (y + height / 2)]])
    return cv2.warpAffine(page, matrix, (SIDE, SIDE)) / np.float32(255)


def main_colour(art: Array) -> Colour:
    weights = art[..., 3] * (0.1 + np.ptp(art[..., :3], axis=2))
    return (art[..., :3] * weights[..., None]).sum((0, 1)) / (weights.sum() + 1e-6)


def to_image(art: Array) -> Image.Image:
    return Image.fromarray((np.clip(art, 0, 1) * 255).astype(np.uint8))


def draw_box(page: Image.Image, box: tuple[int, int, int, int], corner: float, colour: tuple[int, ...]) -> None:
    left, top, right, bottom = box
    if right > left and bottom > top:
        radius = max(0, min(int(corner), min(right - left, bottom - top) // 2 - 3))
        ImageDraw.Draw(page).rounded_rectangle((left, top, right - 1, bottom - 1), radius, colour)
