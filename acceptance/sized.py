"""Pictures and packs of any size, for limits.py.

Each job writes its input into the working directory, and gives the call to measure.
"""

import os
import random
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import tapsight as ts

Call = Callable[[], object]
Pixels = NDArray[np.uint8]

ROOT = Path(__file__).parent.parent
STORED = ROOT / "bindings/python/tests/stored"
MANIFEST = "version: 1\n"
MIB = 1 << 20


def write(name: str, contents: str | bytes, size: int = 0) -> str:
    """With a size, the file goes on with zeros that take no room."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    if size:
        os.truncate(name, size)
    return name


def art(seed: int, side: int = 16) -> Pixels:
    return np.random.default_rng(seed).integers(0, 256, (4, 4, 3), np.uint8).repeat(side // 4, 0).repeat(side // 4, 1)


def png(seed: int) -> bytes:
    return ts.Picture(art(seed))._repr_png_()


def frame(start: str, size: tuple[int, int] = (480, 270)) -> Pixels:
    return ts.SampleGame(1, start=start, size=size).capture().to_numpy()


def pack(files: Iterable[tuple[str, str | bytes]], manifest: str = "") -> Call:
    for name, contents in [("pack.yaml", MANIFEST + manifest), *files]:
        write(f"pack/{name}", contents)
    return lambda: ts.Pack("pack")


def refuse_unless(passed: bool, cause: str) -> None:
    if not passed:
        raise ts.InputError(cause)


def on_frame(start: str, look: Callable[[Pixels], object]) -> Callable[[int], Call]:
    def job(megapixels: int) -> Call:
        small, height = frame(start, (1280, 720)), round((megapixels * 1e6 * 9 / 16) ** 0.5)
        large = np.asarray(Image.fromarray(small).resize((height * 16 // 9, height), Image.Resampling.BILINEAR))
        look(small)  # to load its model
        return lambda: look(large)

    return job


def find_corner(screen: Pixels) -> object:
    return ts.Template(screen[: len(screen) // 8, : len(screen) // 8]).find_all(screen)


def image(rows: int) -> Call:
    Image.new("L", (10_000, rows)).save("a.png", compress_level=1)
    return lambda: (ts.read_board(it := ts.Picture("a.png")), ts.fingerprint(it), ts.find_marks(it, text=False))


def image_file(size: int) -> Call:
    write("a.png", png(0), size)
    return lambda: ts.Picture("a.png")


def template(side: int) -> Call:
    pixels = art(0, 8196)[:side, :side]
    return lambda: ts.Template(pixels).find_all(art(1, 256))


def template_folder(count: int) -> Call:
    for at in range(count):
        write(f"art/{at}.png", png(at))
    return lambda: ts.TemplateSet("art").find_all(art(0, 64), scale=1)


def gallery_folder(count: int) -> Call:
    template_folder(count)
    return lambda: ts.Gallery("art")


def references(count: int) -> Call:
    pictures, embedder = [art(at, 64) for at in range(min(count, 500))], ts.Embedder()
    named = {str(at): pictures[at % len(pictures)] for at in range(count)}
    return lambda: ts.Gallery(named, embedder=embedder).identify(pictures[0])


def patches(count: int) -> Call:
    embedder = ts.Embedder()
    return lambda: embedder.patches(art(0, 1024), count)


def solver(side: int) -> Call:
    chance = random.Random(0)
    return lambda: ts.Board("/".join("".join(chance.choices("ABCDEF", k=side)) for _ in range(side))).swaps()


def examples(count: int) -> Call:
    return lambda: ts.BoardReader(examples={str(at): art(at, 32) for at in range(count)}).read(frame("board"))


def elements(count: int) -> Call:
    given = [ts.Element((at % 100 * 12, at // 100 * 14, 10, 12), text=str(at)) for at in range(count)]
    return lambda: ts.find_marks(screen := frame("shop", (1280, 720)), text=False, elements=given).overlay(screen)


def pack_files(count: int) -> Call:
    """The manifest and the folder count too."""
    return pack((f"templates/{at}.png", png(at)) for at in range(count - 2))


def pack_depth(levels: int) -> Call:
    return pack([("templates/" + "a/" * (levels - 2) + "a.png", png(0))])


def pack_bytes(size: int) -> Call:
    write("pack/templates/a.png", png(0), size - len(MANIFEST))
    return pack([])


def pack_pixels(folder: str, load: Call = lambda: ts.Pack("pack")) -> Callable[[int], Call]:
    def job(megapixels: int) -> Call:
        screen = ts.Picture(art(0, 1000))._repr_png_()
        pack((f"{folder}/{at}.png", screen) for at in range(megapixels))
        return load

    return job


def pack_text(size: int) -> Call:
    sizes = [size] if size < 2 * MIB else [size // 16] * 15 + [size - size // 16 * 15 - len(MANIFEST)]
    return pack((f"common/{at}.md", "a" * size) for at, size in enumerate(sizes))


def pieces(count: int) -> Call:
    return pack((f"pieces/{at}.png", png(at)) for at in range(count))


def screens(count: int) -> Call:
    load = pack((f"screens/{at}.png", png(at)) for at in range(count))
    return lambda: (load(), ts.Pack("pack").see(art(0, 64), text=False))


def copies(folder: str, count: int) -> None:
    taught = sorted((STORED / "taught-v1" / folder).iterdir())
    pack((f"{folder}/{at}{file.suffix}", file.read_bytes()) for at in range(count) for file in taught)


def lessons(count: int) -> Call:
    copies("boards", count)
    return lambda: ts.Pack("pack").read_board(frame("board"))


def cases(count: int) -> Call:
    copies("cases", count)
    return lambda: ts.Pack("pack").test(text=False).html()


def yaml_depth(levels: int) -> Call:
    return pack([], "screens: {a: " + "{not: " * (levels - 3) + "{text: a}" + "}" * (levels - 2))


def yaml_items(count: int) -> Call:
    return pack([], "screens:\n" + "".join(f"  s{at}: {{text: word {at}}}\n" for at in range(count)))


def sample_rows(count: int) -> Call:
    return lambda: ts.SampleGame(start="items", rows=count).capture()


def sample_side(side: int) -> Call:
    return lambda: ts.SampleGame(start="board", size=(side, side)).capture()
