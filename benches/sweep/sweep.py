"""Times each feature through each interface beside its rival, and prints Markdown tables with the worst gap first.

Each interface has a timer: a program that starts in a folder of pictures with the arguments THREADS X Y WIDTH HEIGHT,
the box of a button. For each job that it reads on a line, it does the job once and prints the seconds that it took.
The timers take turns, so that none gets a quieter moment than the others.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PIL import Image

import tapsight as ts

SIZES = ((640, 360), (3840, 2160))
SEED = 7103
RIVALS = {
    "decode": "`cv2.imread`",
    "board": "the Python reader",
    "track": "a bot told the geometry",
    "template": "an OpenCV pyramid",
    "any-scale": "an OpenCV pyramid",
    "fingerprint": "pHash",
    "changes": "`absdiff` and contours",
    "scroll": "`phaseCorrelate`",
    "marks": "RapidOCR and contours",
    "text": "RapidOCR",
    "embed": "DINOv2 at 224 px",
    "identify": "DINOv2 at 224 px",
    "overlay": "OpenCV, with no arrows",
    "save": "`cv2.imwrite`",
}
# What a binding may add to a call of a millisecond or more, and what the command may take of OpenCV's start.
MOST_ADDED, MOST_OF_OPENCV = 0.10, 1 / 3
# Each timer does a job for about so many seconds, and at least so often. More rounds settle a near miss.
SECONDS, ROUNDS, RETRIES = 0.15, 3, 6
HERE = Path(__file__).parent.resolve()

Timer = Callable[[], float]


def make_pictures(folder: Path, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Writes the inputs as another program would, and gives the box of the button."""

    def save(name: str, game: ts.SampleGame) -> Image.Image:
        game.settle()
        image = Image.fromarray(game.capture().to_numpy()[..., :3])
        image.save(folder / f"{name}.png")
        return image

    game = ts.SampleGame(SEED, size=size, start="board")
    save("board", game)
    board = game.truth().board
    (x0, y0), (dx, dy) = board.cells[0][0].center, board.pitch
    cells = ["".join(chr(97 + (cell.kind or 0)) for cell in row) for row in board.cells]
    label = {"x0": x0, "y0": y0, "dx": dx, "dy": dy, "rows": board.rows, "cols": board.cols, "cells": cells}
    (folder / "board.json").write_text(json.dumps(label))
    game.drag(board.swaps()[0].start, board.swaps()[0].end)
    save("moved", game)
    game = ts.SampleGame(SEED, size=size, start="items")
    save("list", game)
    game.drag((size[0] / 2, size[1] * 0.7), (size[0] / 2, size[1] * 0.5))
    save("scrolled", game)
    game = ts.SampleGame(SEED, size=size, start="lost")
    menu = save("menu", game)
    x, y, width, height = next(it["box"] for it in game.truth().elements if it["name"] == "retry")
    menu.crop((x, y, x + width, y + height)).save(folder / "button.png")
    return x, y, width, height


def ask(timer: "subprocess.Popen[str]", job: str) -> float:
    assert timer.stdin and timer.stdout
    print(job, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def whole(command: Sequence[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def race(timers: dict[str, Timer]) -> dict[str, float]:
    """Each one's best time. A turn is several calls, since the first finds the caches full of another's data."""
    best = {name: timer() for name, timer in timers.items()}
    for _ in range(ROUNDS):
        for name, timer in timers.items():
            if name != "rival" or best[name] < 1:
                calls = min(max(int(SECONDS / ROUNDS / best[name]), 1), 100)
                best[name] = min(best[name], *(timer() for _ in range(calls)))
    return best


def added(times: dict[str, float]) -> float:
    """The most that a binding adds to Rust's time, where that counts."""
    slowest = max(seconds for name, seconds in times.items() if name != "rival")
    return slowest / times["Rust"] - 1 if times["Rust"] >= 1e-3 else 0


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"


def show(heads: Sequence[str], rows: list[tuple[float, list[str]]]) -> None:
    lines = [heads, ["---"] * len(heads), *(cells for _, cells in sorted(rows))]
    print(*(f"| {' | '.join(cells)} |" for cells in lines), "", sep="\n", flush=True)


def calls(programs: dict[str, list[str]], threads: int, jobs: Sequence[str]) -> list[str]:
    """Prints the table of calls, and gives what is amiss."""
    rows, misses = [], []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            arguments = [str(number) for number in (threads, *make_pictures(Path(folder), size))]
            start = partial(subprocess.Popen[str], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            running = {name: stack.enter_context(start(command + arguments)) for name, command in programs.items()}
            for timer in running.values():
                ask(timer, "fingerprint")
            for job in jobs:
                timers: dict[str, Timer] = {name: partial(ask, timer, job) for name, timer in running.items()}
                times = race(timers)
                del timers["rival"]
                for _ in range(RETRIES):
                    if added(times) > MOST_ADDED:
                        times |= {name: min(times[name], again) for name, again in race(timers).items()}
                if added(times) > MOST_ADDED:
                    misses.append(f"a binding adds {added(times):.0%} to {job} at {size[1]}p on {threads} threads")
                ratio, cells = times["rival"] / times["Python"], [figure(1e3 * time) for time in times.values()]
                rows.append((ratio, [job, f"{size[1]}p", *cells, f"{ratio:.1f}x", RIVALS[job]]))
    show(["Job", "Frame", *list(programs)[:-1], "Rival", "Ratio", "Against"], rows)
    return misses


def commands(threads: int) -> list[str]:
    """Prints the table of whole processes on 1080p files, and gives what is amiss."""
    rows, misses = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        box = make_pictures(folder, (1920, 1080))
        (folder / "gallery").mkdir()
        (folder / "gallery/button.png").write_bytes((folder / "button.png").read_bytes())
        spelt = ",".join(map(str, box))
        peers = "import cv2, peers; menu, button = cv2.imread('menu.png'), cv2.imread('button.png'); peers."
        for command, rival in {
            "board board.png": "import cv2; cv2.imread('board.png')",
            "find button.png menu.png": peers + "Template(button).find_all(menu)",
            "marks menu.png": peers + "find_marks(menu)",
            f"read menu.png --box {spelt}": peers + f"read_text(menu, {box})",
            f"identify gallery menu.png --box {spelt}": peers + f"Gallery({{'a': button}}).identify(menu, box={box})",
        }.items():
            words = [*command.split(), "--threads", str(threads)]
            every = {
                "native": ["tapsight", *words],
                "wheel": [sys.executable, "-m", "tapsight", *words],
                "rival": [sys.executable, "-c", rival],
            }
            times = race({name: partial(whole, line, folder) for name, line in every.items()})
            ratio = times["rival"] / times["native"]
            rows.append((ratio, [f"`{words[0]}`", *(figure(1e3 * time) for time in times.values()), f"{ratio:.1f}x"]))
            if words[0] == "board" and max(times["native"], times["wheel"]) >= MOST_OF_OPENCV * times["rival"]:
                misses.append(f"`tapsight board` takes over a third of OpenCV's start on {threads} threads")
    show(["Command", "Native", "From the wheel", "Rival script", "Ratio"], rows)
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timers", type=Path, help="the folder of the compiled timers")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--jobs", nargs="+", choices=RIVALS, default=list(RIVALS))
    options = parser.parse_args()
    built, python, cores = options.timers.resolve(), [sys.executable, str(HERE / "timer.py")], os.sched_getaffinity(0)
    programs = {
        "Rust": [str(built / "rust")],
        "C": [str(built / "c")],
        "C#": ["mono", str(built / "Timer.exe")],
        "Python": python,
        "rival": [*python, "peer"],
    }
    misses = []
    for threads in options.threads:
        os.sched_setaffinity(0, sorted(cores)[:threads])
        print(f"### {threads} thread{'s' * (threads > 1)}, in milliseconds\n")
        misses += calls(programs, threads, options.jobs) + commands(threads)
    print(*misses, sep="\n")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
