"""Makes template cases from the corpus's screenshots, boards and items, which its template labels do not use.

Half of the screens are rescaled and compressed, as another device would stream them. Pass a seed for other cases.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import corpus
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import tapsight as ts

Pixels = Any
Box = Sequence[float]
Case = tuple[str, Pixels, Pixels, list[Box], list[Box]]  # kind, template, screen, true boxes, doubtful boxes

CASES = 100
LEAST_PERCENT = 80
WORDS = [("Chat On", "Chat Off"), ("Start", "Stats"), ("Next", "Exit"), ("Claim", "Claim All"), ("Save", "Load")]
LETTERS = [("Level 12", "Level 13"), ("Stage 1-3", "Stage 1-8"), ("Attack", "Attach"), ("100", "700"), ("Buy", "Bay")]
TWINS: dict[str, Callable[[Pixels], Pixels]] = {
    "a greyed twin is no hit": lambda pixels: (pixels @ [0.299, 0.587, 0.114])[..., None].repeat(3, axis=2),
    "a dimmed twin is no hit": lambda pixels: pixels * 0.7,
    "a recoloured twin is no hit": lambda pixels: pixels[..., [1, 2, 0]],
}


def targets(dice: random.Random) -> Iterator[Case]:
    screens = [(corpus.load(path), label) for path, label in corpus.labelled(corpus.DEFAULT_ROOT / "screens")]
    boxes = [(screen, label, target["box"]) for screen, label in screens for target in label.get("targets", ())]
    for screen, label, box in dice.sample([item for item in boxes if 24 <= min(item[2][2:]) < 300], CASES):
        template, around = corpus.crop(screen, box), corpus.crop(screen, box, margin=16)
        yield "a button or icon is found", template, around, [(min(box[0], 16), min(box[1], 16), *box[2:])], []
        other = dice.choice([screen for screen, other in screens if other["game"] != label["game"]])
        yield "it is not found in another game", template, other, [], []
        vivid = np.ptp(template, axis=2).mean() > 40
        for kind, change in TWINS.items():
            if vivid or "dimmed" in kind:
                yield kind, template, change(around).astype(np.uint8), [], []


def lettering(dice: random.Random) -> Iterator[Case]:
    for kind, pairs in [("another word is no hit", WORDS), ("one other letter is no hit", LETTERS)] * CASES:
        height, plate = dice.randint(30, 70), tuple(dice.randrange(180) for _ in "rgb")
        screen = Image.new("RGB", (3 * height + 20, 2 * height + 30), "gray")
        pen, font = ImageDraw.Draw(screen), ImageFont.load_default(height * dice.uniform(0.4, 0.6))
        for top, text in zip((10, height + 20), dice.sample(dice.choice(pairs), 2), strict=True):
            pen.rounded_rectangle((10, top, 9 + 3 * height, top + height - 1), height / 5, plate)
            pen.text((10 + 1.5 * height, top + height / 2), text, "white", font, "mm")
        box = (10, 10, 3 * height, height)
        yield kind, corpus.crop(np.asarray(screen), box), np.asarray(screen), [box], []


def pieces(dice: random.Random) -> Iterator[Case]:
    for path, label in corpus.labelled(corpus.DEFAULT_ROOT / "match3"):
        if board := label["board"]:
            screen, (dx, dy) = corpus.load(path), (board["dx"], board["dy"])
            cells = [
                (mark, (board["x0"] + (col - 0.45) * dx, board["y0"] + (row - 0.45) * dy, 0.9 * dx, 0.9 * dy))
                for row, marks in enumerate(board["cells"])
                for col, mark in enumerate(marks)
            ]
            kind, box = dice.choice([cell for cell in cells if cell[0].isupper()])
            true: list[Box] = [box for mark, box in cells if mark == kind]
            doubtful: list[Box] = [box for mark, box in cells if mark in kind.lower() + "?*#"]
            within = np.zeros_like(screen)
            whole = (max(0, board["x0"] - dx / 2), max(0, board["y0"] - dy / 2), dx * board["cols"], dy * board["rows"])
            corpus.crop(within, whole, margin=4)[:] = corpus.crop(screen, whole, margin=4)
            yield "one piece finds all of its kind, and no other", corpus.crop(screen, box), within, true, doubtful


def items(dice: random.Random) -> Iterator[Case]:
    """Each item is searched for alone, on a sheet of them all. Many differ only in an emblem or a rim."""
    pictures = [
        pixels for pixels in corpus.references(corpus.DEFAULT_ROOT / "identity").values() if pixels.shape[2] == 4
    ]
    sheet = Image.new("RGBA", (1100, 110 * (len(pictures) // 10 + 1)), (*(dice.randint(30, 90) for _ in "rgb"), 255))
    placed = []
    for index, pixels in enumerate(pictures):
        item, corner = Image.fromarray(pixels), (index % 10 * 110 + 5, index // 10 * 110 + 5)
        item.thumbnail((100, 100))
        sheet.alpha_composite(item, corner)
        placed.append((np.asarray(item), (*corner, *item.size)))
    for template, box in placed:
        yield "an item is found, and none of its look-alikes", template, np.asarray(sheet.convert("RGB")), [box], []


def tiles(dice: random.Random) -> Iterator[Case]:
    for _ in range(CASES):
        side, gap, colours = dice.randint(20, 60), dice.randint(1, 4), dice.sample(["red", "blue", "gold", "green"], 4)
        screen = Image.new("RGB", (5 * (side + gap) + 20,) * 2, dice.choice(["white", "black"]))
        true: list[Box] = []
        for index in range(25):
            x, y = 10 + index % 5 * (side + gap), 10 + index // 5 * (side + gap)
            colour = dice.choice(colours) if index else colours[0]
            screen.paste(colour, (x, y, x + side, y + side))
            true += [(x, y, side, side)] * (colour == colours[0])
        pixels = np.asarray(screen)
        yield "a flat tile finds all of its colour, and no other", corpus.crop(pixels, true[0]), pixels, true, []


def is_right(case: Case, dice: random.Random) -> bool:
    _, template, screen, true, doubtful = case
    scale = dice.choice([1, 2 ** dice.uniform(-0.7, 0.9)])
    screen = screen if scale == 1 else corpus.recompressed(corpus.rescaled(screen, scale))
    found = [[value / scale for value in hit.box] for hit in ts.Template(template).find_all(screen)]
    missed = any(all(corpus.iou(box, hit) < 0.5 for hit in found) for box in true)
    return not missed and all(any(corpus.iou(box, hit) >= 0.3 for box in true + doubtful) for hit in found)


def main() -> int:
    dice = random.Random(int(sys.argv[1]) if sys.argv[1:] else 2027)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for source in (targets, lettering, pieces, items, tiles):
        for case in source(dice):
            total[case[0]] += 1
            right[case[0]] += is_right(case, dice)
    for kind, count in total.items():
        print(f"{kind}: {right[kind]} of {count}")
    return any(100 * right[kind] < LEAST_PERCENT * count for kind, count in total.items())


if __name__ == "__main__":
    sys.exit(main())
