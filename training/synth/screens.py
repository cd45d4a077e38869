"""Lays a sheet on a backdrop, and spoils the picture as capture and compression do."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from .paint import Array, Dice, draw_box, ink, to_image
from .sheet import Sheet
from .surroundings import words


def _wash(dice: Dice, size: tuple[int, int]) -> Image.Image:
    base, spread, cells = dice.colour(), dice.choice((0, 0.03, 0.1, 0.25)), dice.choice((2, 2, 3, 6))
    coarse = np.array([dice.near(base, spread) for _ in range(cells * cells)]).reshape(cells, cells, 3)
    return Image.fromarray(cv2.resize((coarse * 255).astype(np.uint8), size, interpolation=cv2.INTER_LINEAR))


def _scatter(dice: Dice, page: Image.Image, art: Array, side: float, opacity: float = 1) -> None:
    art = art.copy()
    art[..., 3] *= opacity
    picture = to_image(art).resize((int(side) + 1,) * 2, Image.Resampling.BILINEAR)
    x, y = (int(dice.uniform(-side / 2, extent - side / 2)) for extent in page.size)
    page.paste(picture, (x, y), picture)


def _wallpaper(dice: Dice, page: Image.Image, pitch: float) -> None:
    side = max(6, int(pitch * dice.log_uniform(0.4, 2.5)))
    art = dice.picture()
    art[..., 3] *= dice.uniform(0.15, 1)
    unit = np.asarray(to_image(art).resize((side, side), Image.Resampling.BILINEAR))
    paper = Image.fromarray(np.tile(unit, (page.height // side + 1, page.width // side + 1, 1)))
    page.paste(paper, (0, 0), paper)


def backdrop(dice: Dice, size: tuple[int, int], pitch: float, props: list[Array]) -> Image.Image:
    page, reach = _wash(dice, size), max(size)
    if dice.chance(0.2):
        return page
    if dice.chance(0.5):  # scenery
        for _ in range(dice.randint(1, 4)):
            _scatter(dice, page, dice.picture(), reach * dice.uniform(0.25, 0.9), dice.uniform(0.3, 1))
    if dice.chance(0.15):
        _wallpaper(dice, page, pitch)
    if dice.chance(0.25):
        grain = dice.noise(dice.choice((12, 30, 90)), size) * dice.uniform(3, 22)
        page = Image.fromarray(cv2.add(np.asarray(page), cv2.merge([grain] * 3), dtype=cv2.CV_8U))
    draw = ImageDraw.Draw(page)
    for _ in range(dice.choice((0, 2, 6, 14))):  # windows, buttons and text
        x, y = dice.randint(-20, size[0]), dice.randint(-20, size[1])
        if dice.chance(0.6):
            width, height = (int(reach * dice.log_uniform(0.02, 0.7)) for _ in range(2))
            draw_box(page, (x, y, x + width, y + height), dice.choice((0, 4)), ink(dice.colour()))
        else:
            text = "\n".join(words(dice, dice.randint(3, 14)) for _ in range(dice.choice((1, 1, 4))))
            draw.text((x, y), text, ink(dice.colour()), font_size=int(dice.log_uniform(6, 28)))
    for _ in range(dice.choice((0, 0, 4, 12))):
        art = dice.choice(props) if dice.chance(0.2) else dice.picture()
        _scatter(dice, page, art, min(reach / 3, max(pitch, 10) * dice.log_uniform(0.3, 2)))
    return page


def staged(sheet: Sheet, size: tuple[int, int], corner: tuple[int, int], scaled: tuple[int, int]) -> Array:
    """A screen of `size`, with the sheet scaled to `scaled` and its corner at `corner`."""
    dice = sheet.dice
    page = backdrop(dice, size, sheet.dx * scaled[0] / sheet.image.width, sheet.props)
    layer = sheet.image.resize(
        scaled, Image.Resampling.BOX if scaled[0] < sheet.image.width / 2 else Image.Resampling.BILINEAR
    )
    page.paste(layer, corner, layer)
    pixels = np.asarray(page)
    if dice.chance(0.15):  # uneven light
        gain = 1 + dice.noise(dice.choice((2, 3)), size) * dice.uniform(0.03, 0.13)
        pixels = cv2.multiply(pixels, cv2.merge([gain] * 3), dtype=cv2.CV_8U)
    if dice.chance(0.15):
        pixels = cv2.GaussianBlur(pixels, (0, 0), dice.uniform(0.4, 0.9))
    if dice.chance(0.3):
        pixels = cv2.imdecode(
            cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 95)))[1], cv2.IMREAD_COLOR
        )
    return pixels
