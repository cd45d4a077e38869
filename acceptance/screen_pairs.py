"""Draws dialogs, tabs, counters and banners over real screenshots, and counts the right verdicts on each kind of pair.

The later picture of each pair is rescaled and compressed, as another device would deliver it.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random

import corpus  # Among the scorers.
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

import tapsight as ts

Picture = Image.Image
Colour = tuple[int, ...]

# The scorer's targets, in percent, for other screens and for the same screen.
TARGETS = {False: 97, True: 85}
PHRASES = "buy this item for gems, quit the level and lose progress, connection failed so try again, daily bonus ready"


def words(random: Random, letters: float) -> str:
    text = ""
    while len(text) < letters:
        text += random.choice(PHRASES.replace(",", "").split()) + " "
    return text.strip().capitalize()


def palette(random: Random) -> tuple[Colour, Colour]:
    """A ground and an ink."""
    light, dark = (tuple(random.randrange(*span) for _ in "rgb") for span in ((195, 256), (10, 100)))
    return (light, dark) if random.random() < 0.5 else (dark, light)


class Sheet:
    """A copy of a screenshot to draw on. `style` decides the layout, and `content` what is written."""

    def __init__(self, screen: Picture, style: int, content: int) -> None:
        self.image, self.style, self.content = screen.copy(), Random(style), Random(f"{style} {content}")
        self.unit = min(screen.size)
        self.letter = self.unit * self.style.uniform(0.03, 0.048)
        self.font = ImageFont.load_default(self.letter)

    def panel(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        ImageDraw.Draw(self.image).rounded_rectangle(box, self.letter / 2, colour, "gray")

    def write(self, x: float, y: float, text: str, ink: Colour, anchor: str = "mm") -> None:
        ImageDraw.Draw(self.image).text((x, y), text, ink, self.font, anchor)

    def plate(self, x: float, y: float, width: float, text: str) -> None:
        ground, ink = palette(self.style)
        self.panel(x, y, width, 2 * self.letter, ground)
        self.write(x, y, text, ink)

    def dialog(self, *, at_bottom: bool = False, changing_lines: int = 3) -> Picture:
        style, brightness = self.style, self.style.choice([0.3, 0.5] if at_bottom else [0.3, 0.5, 0.7, 1])
        self.image = self.image.point(lambda value: int(value * brightness))
        width = min(0.92 * self.image.width, self.unit * style.uniform(0.65, 1.1))
        height = self.unit * style.uniform(0.35, 0.6)
        x, y = self.image.width / 2, self.image.height - height / 2 if at_bottom else self.image.height / 2
        ground, ink = palette(style)
        self.panel(x, y, width, height, ground)
        self.write(x, y - 0.39 * height, words(style, 8), ink)
        for side in style.choice([[0.0], [-0.22, 0.22]]):
            self.plate(x + side * width, y + 0.35 * height, 0.34 * width, words(style, 4))
        left, anchor = style.choice([(x, "mm"), (x, "mm"), (x - 0.44 * width, "lm")])
        for line in range(style.randint(1, 3)):
            text = words(self.content if line < changing_lines else style, width / self.letter)
            self.write(left, y - 0.15 * height + 1.4 * self.letter * line, text, ink, anchor)
        return self.image

    def tabs(self, chosen: int) -> Picture:
        (width, height), (ground, ink) = self.image.size, palette(self.style)
        self.panel(width / 2, height / 2, 0.84 * width, 0.7 * height, ground)
        for index in range(3):
            x, y = width * (0.22 + 0.28 * index), 0.15 * height + self.letter
            colours = (ink, ground) if index == chosen else (ground, ink)
            self.panel(x, y, 0.28 * width, 2.4 * self.letter, colours[0])
            self.write(x, y, words(self.style, 5), colours[1])
        for top in range(int(0.15 * height + 4.5 * self.letter), int(0.8 * height), int(3 * self.letter)):
            self.write(0.12 * width, top, words(self.content, 12), ink, "lm")
            self.write(0.88 * width, top, "Claim", ink, "rm")
        return self.image

    def counters(self) -> Picture:
        for _ in range(self.style.randint(2, 5)):
            x, y = self.style.uniform(0.1, 0.9), self.style.choice([0.04, 0.1, 0.94, self.style.random()])
            value = self.content.randrange(10 ** self.style.randint(2, 6))
            self.plate(x * self.image.width, y * self.image.height, 0.2 * self.unit, f"{value:,}")
        return self.image

    def banner(self) -> Picture:
        x, y = self.style.uniform(0.3, 0.7) * self.image.width, self.style.choice([0.08, 0.92]) * self.image.height
        ground, ink = palette(self.content)
        self.panel(x, y, 0.6 * self.unit, 0.14 * self.unit, ground)
        self.write(x, y, words(self.content, 14), ink)
        return self.image

    def animated(self) -> Picture:
        for size in [self.unit // 5] * 3 + [self.unit // 40] * 25:
            x, y = (self.content.randrange(side - size) for side in self.image.size)
            self.image.paste(self.image.crop((x, y, x + size, y + size)).rotate(180), (x, y))
        return self.image


def pairs(screen: Picture, style: int) -> Iterator[tuple[str, bool, Picture, Picture]]:
    """Each kind of pair, whether it is one screen, and its two pictures."""

    def first() -> Sheet:
        return Sheet(screen, style, 0)

    def second() -> Sheet:
        return Sheet(screen, style, 1)

    yield "a dialog over the screen", False, screen, first().dialog()
    yield "a dialog with other text", False, first().dialog(), second().dialog()
    yield "a dialog with one other line", False, first().dialog(changing_lines=1), second().dialog(changing_lines=1)
    yield "a bottom sheet with other text", False, first().dialog(at_bottom=True), second().dialog(at_bottom=True)
    yield "another tab", False, first().tabs(0), second().tabs(1)
    yield "counters", True, first().counters(), second().counters()
    yield "a banner", True, first().banner(), second().banner()
    yield "animation", True, screen, first().animated()
    yield "animation behind a dialog", True, first().dialog(), Sheet(first().animated(), style, 0).dialog()
    yield "black bars", True, screen, ImageOps.expand(screen, Random(style).choice([(0, 90), (120, 0), (137, 53)]))
    yield "a title bar", True, screen, ImageOps.expand(screen, (1, 30, 1, 1), "silver")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--screens", type=int, default=100)
    options = parser.parse_args()
    random = Random(options.seed)
    paths = [path for folder in ("screens", "match3") for path, _ in corpus.labelled(corpus.DEFAULT_ROOT / folder)]
    paths = random.sample([path for path in paths if min(Image.open(path).size) >= 460], options.screens)
    right: Counter[tuple[str, bool]] = Counter()
    for path in paths:
        screen = Image.open(path).convert("RGB")
        screen.thumbnail((1280, 1280))
        for kind, same, before, after in pairs(screen, random.getrandbits(32)):
            delivered = corpus.recompressed(corpus.rescaled(np.asarray(after), random.uniform(0.6, 1.2)))
            right[kind, same] += ts.same_screen(before, delivered) == same
    for (kind, same), count in right.items():
        print(f"{kind} ({'the same' if same else 'another'} screen): {count} of {len(paths)} right")
    counts = {side: [count for (_, same), count in right.items() if same == side] for side in TARGETS}
    return any(100 * sum(counts[side]) < target * len(counts[side]) * len(paths) for side, target in TARGETS.items())


if __name__ == "__main__":
    sys.exit(main())
