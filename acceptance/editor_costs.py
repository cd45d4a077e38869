"""Times the pack editor's answers, on the sample pack with saved frames at 1080p."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from wrong_models import PACK

import tapsight as ts

SCREENS = ["title", "map", "shop", "offer", "items", "village", "settings", "level", "won", "lost"]
SPRITES = 1000


@contextmanager
def timed(what: str, count: int = 1) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{what}: {(time.perf_counter() - start) * 1000 / count:.0f} ms")


def measure(url: str) -> None:
    def ask(request: object) -> Any:
        with urlopen(url + "ask", json.dumps(request).encode()) as response:
            return json.load(response)

    def save(edits: list[Any], **more: object) -> None:
        ask({"save": {"label": "", "edits": edits, "seen": ask({"state": {"revision": 0}})["revision"], **more}})

    frames = [{"pack": f"cases/{screen}.png"} for screen in SCREENS]
    crop = [{"do": "picture", "file": "templates/logo.png", "from": frames[0], "box": [600, 150, 400, 200]}]
    for what, edits, misses in [("a frame's first look", [], []), ("a change, with near misses", crop, ["logo"])]:
        with timed(f"{what}, for each frame", len(frames)):
            for frame in frames:
                ask({"look": {"frame": frame, "edits": edits, "wanted": {"misses": misses}}})
    with timed("saving that change"):
        save(crop, frame=frames[0])
    sprite = {"do": "picture", "from": {"pack": "templates/close.png"}}
    with timed(f"importing {SPRITES} sprites into a gallery"):
        save([sprite | {"file": f"galleries/items/{number}.png"} for number in range(SPRITES)])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(PACK, Path(scratch, "pack"), ignore=shutil.ignore_patterns("cases"))
        for screen in SCREENS:
            ts.Pack(folder).keep(ts.SampleGame(size=(1920, 1080), start=screen).capture(), screen)
        with subprocess.Popen(["tapsight", "pack", "edit", folder], stdout=subprocess.PIPE, text=True) as editor:
            try:
                assert editor.stdout
                measure(editor.stdout.readline().strip())
            finally:
                editor.terminate()


if __name__ == "__main__":
    main()
