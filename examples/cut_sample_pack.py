"""Cuts the sample pack's pictures from the sample game. Run it after changing the game's art."""

import argparse
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

import tapsight as ts

Pixels = NDArray[np.uint8]
Box = tuple[int, int, int, int]

SIZE = (720, 1280)
LEVELS = 6
# Parts of an element: left, top, right and bottom, as shares of its height.
WHOLE = None
BUTTON_ICON = (0.2, 0.16, 0.85, 0.8)
TAB_ICON = (0.38, 0.07, 0.97, 0.59)
BUTTON_FACE = (0.18, 0.18, 0.82, 0.82)
SLOT_ICON = (0.17, 0.07, 0.69, 0.6)

# Each template's screen, element and part. They look the same in both languages.
TEMPLATES = {
    "play": ("title", "play", BUTTON_ICON),
    "settings": ("title", "settings", WHOLE),
    "back": ("map", "back", WHOLE),
    "lock": ("map", "level-2", WHOLE),
    "shop": ("map", "shop", TAB_ICON),
    "items": ("map", "items", TAB_ICON),
    "village": ("map", "village", TAB_ICON),
    "pause": ("level", "pause", WHOLE),
    "hammer": ("level", "hammer", (0.18, 0.18, 0.7, 0.7)),
    "next": ("won", "next", BUTTON_ICON),
    "retry": ("lost", "retry", BUTTON_ICON),
    "gem-price": ("lost", "continue", (1.84, 0.2, 2.37, 0.74)),
    "watch-ad": ("lost", "watch-ad", BUTTON_ICON),
    "close": ("offer", "close", WHOLE),
    "gift": ("offer", "emblem", WHOLE),
    "ad-badge": ("ad", "badge", WHOLE),
    "skip-ad": ("ad", "close", WHOLE),
    "bank-card": ("purchase", "emblem", WHOLE),
    "delete-save": ("settings", "delete", BUTTON_ICON),
    "developer-menu": ("settings", "developer", BUTTON_ICON),
    "warning": ("delete", "emblem", WHOLE),
    "next-line": ("talk", "next-line", BUTTON_ICON),
    "bell": ("notice", "emblem", WHOLE),
    "use": ("meadow", "use", BUTTON_FACE),
    "bag": ("meadow", "bag", BUTTON_FACE),
    "inventory-badge": ("inventory", "emblem", BUTTON_FACE),
    "chest-badge": ("chest", "emblem", BUTTON_FACE),
    "workbench-badge": ("workbench", "emblem", BUTTON_FACE),
}
# What stands on one plain colour in the meadow, by its element.
SPRITES = {"hero": "hero", "joystick": "joystick", "chest": "chest", "workbench": "workbench", "bush": "bush-1"}
KINDS = 12
COLOURS = ["red", "blue", "yellow", "green", "purple"]
SIXTH_COLOURS = {"sweets": "orange", "gems": "white", "flat": "black", "pixel": "white", "faces": "pink"}


def box_of(game: ts.SampleGame, name: str) -> Box:
    return next(element["box"] for element in game.truth().elements if element["name"] == name)


def tap(game: ts.SampleGame, name: str) -> None:
    x, y, width, height = box_of(game, name)
    game.tap((x + width / 2, y + height / 2))
    game.settle()


def crop(game: ts.SampleGame, name: str, part: tuple[float, float, float, float] | None = WHOLE) -> Pixels:
    x, y, width, height = box_of(game, name)
    left, top, right, bottom = [round(share * height) for share in part] if part else (0, 0, width, height)
    return game.capture().to_numpy()[y + top : y + bottom, x + left : x + right]


def masked(crops: list[Pixels]) -> Image.Image:
    """Keeps the pixels that the crops share, which leaves out the scenery behind them."""
    shared = (np.array(crops) == crops[0]).all(axis=(0, 3))
    return Image.fromarray(np.dstack([crops[0] * shared[..., None], shared * np.uint8(255)]))


def lifted(pixels: Pixels) -> Image.Image:
    """Leaves out the plain colour around a sprite, and the edge where the two blend."""
    own = Image.fromarray((pixels != pixels[0, 0]).any(axis=2) * np.uint8(255)).filter(ImageFilter.MinFilter(3))
    return Image.fromarray(np.dstack([pixels * (np.array(own)[..., None] > 0), np.array(own)]))


def sprites() -> Iterator[tuple[str, Image.Image]]:
    """The meadow's. An icon has one size in the field and in a slot, so those of a full inventory serve for both."""
    meadow = ts.SampleGame(size=SIZE, start="meadow")
    yield from ((name, lifted(crop(meadow, element))) for name, element in SPRITES.items())
    games = (ts.SampleGame(seed, size=SIZE, start="inventory", stocked=True) for seed in count())
    full = next(game for game in games if len(game.truth().inventory) == KINDS)
    yield from ((name, lifted(crop(full, name, SLOT_ICON))) for name in full.truth().inventory)


def in_every_style(start: str, language: Literal["en", "ja"] = "en") -> list[ts.SampleGame]:
    games = [ts.SampleGame(size=SIZE, style=style, start=start, language=language) for style in ts.SampleGame.STYLES]
    if start == "ad":
        for game in games:
            game.sleep(5)  # for its close button
    return games


def clear_level(game: ts.SampleGame, level: int) -> None:
    """Plays from the map to the map, on the true board."""
    tap(game, f"level-{level}")
    while game.truth().screen != "won":
        swaps = game.truth().board.swaps()
        for swap in swaps if game.truth().screen == "tutorial" else swaps[:1]:
            game.drag(swap.start, swap.end)
        game.settle()
    while game.truth().screen != "map":
        game.back()
        game.sleep(5)


def pointers() -> dict[str, Image.Image]:
    """The tutorial's arrow, across and down. Only what it shares between several boards is the arrow."""
    crops: dict[str, list[Pixels]] = {"pointer": [], "pointer@down": []}
    for seed in range(20):
        game = ts.SampleGame(seed, size=SIZE, start="tutorial")
        _, _, width, height = box_of(game, "tutorial-swap")
        crops["pointer" if width > height else "pointer@down"].append(crop(game, "pointer"))
    return {name: masked(found) for name, found in crops.items()}


def pieces(style: str) -> dict[str, Image.Image]:
    game = ts.SampleGame(8, size=SIZE, style=style, start="board")  # a plain board with all six kinds
    board, screen = game.truth().board, Image.fromarray(game.capture().to_numpy())
    (width, height), names = board.pitch, [*COLOURS, SIXTH_COLOURS[style]]
    centres = {cell.kind: cell.center for row in board.cells for cell in row}
    return {
        f"{name}@{style}": screen.crop((x - width / 2, y - height / 2, x + width / 2, y + height / 2))
        for kind, name in enumerate(names)
        for x, y in [centres[kind]]
    }


def pictures() -> Iterator[tuple[str, Image.Image]]:
    for name, (start, element, part) in TEMPLATES.items():
        yield f"templates/{name}", masked([crop(game, element, part) for game in in_every_style(start)])
    yield "templates/cancel", masked([crop(game, "cancel") for game in in_every_style("purchase")])
    yield "templates/cancel@ja", masked([crop(game, "cancel") for game in in_every_style("purchase", "ja")])
    games = in_every_style("map")
    for level in range(1, LEVELS + 1):
        yield f"templates/level-{level}", masked([crop(game, f"level-{level}") for game in games])
        for game in games:
            clear_level(game, level)
    yield from ((f"templates/{name}", picture) for name, picture in pointers().items())
    yield from ((f"templates/{name}", picture) for name, picture in sprites())
    for style in ts.SampleGame.STYLES:
        yield from ((f"pieces/{name}", picture) for name, picture in pieces(style).items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", nargs="?", type=Path, default=Path(__file__).with_name("sample-pack"))
    pack = parser.parse_args().pack
    for name, picture in pictures():
        path = pack / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.save(path, optimize=True)


if __name__ == "__main__":
    main()
