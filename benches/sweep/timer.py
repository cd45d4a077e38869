"""The sweep's jobs through the Python package, or with `peer` first through its rivals. `sweep.py` has the protocol."""

import sys
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Jobs = dict[str, Callable[[], object]]
Box = tuple[int, int, int, int]

level, moved, listed, scrolled, menu, button = (
    np.array(Image.open(f"{name}.png")) for name in ("board", "moved", "list", "scrolled", "menu", "button")
)
frames = cycle([moved, level])


def swaps(board: Any) -> object:
    return board.swaps()


def shared(ts: Any, box: Box) -> Jobs:
    """The baselines have the package's names for these."""
    template, gallery = ts.Template(button), ts.Gallery({"button": button, "list": listed, "menu": menu})
    return {
        "template": lambda: template.find_all(menu, scale=1.0),
        "any-scale": lambda: template.find_all(menu),
        "fingerprint": lambda: ts.fingerprint(menu),
        "marks": lambda: ts.find_marks(menu),
        "text": lambda: ts.read_text(menu, box=box),
        "identify": lambda: gallery.identify(menu, box=box),
    }


def ours(threads: int, box: Box) -> Jobs:
    import tapsight as ts

    ts.set_threads(threads)
    reader, board, embedder = ts.BoardReader(), ts.read_board(level), ts.Embedder()
    picture = ts.Picture(level)
    assert board
    return shared(ts, box) | {
        "decode": lambda: ts.Picture("board.png"),
        "board": lambda: swaps(ts.read_board(level)),
        "track": lambda: swaps(reader.read(next(frames))),
        "changes": lambda: ts.changed_regions(level, moved),
        "scroll": lambda: ts.scroll_offset(listed, scrolled),
        "embed": lambda: embedder.embed([button]),
        "overlay": lambda: board.overlay(level),
        "save": lambda: picture.save("saved.png"),
    }


def rivals(threads: int, box: Box) -> Jobs:
    import json

    import cv2
    import peers

    peers.set_threads(threads)
    label = json.loads(Path("board.json").read_text())
    bot = peers.BoardBot(level, label)

    def changes() -> object:
        changed = cv2.threshold(peers.gray(cv2.absdiff(level, moved)), 12, 255, cv2.THRESH_BINARY)[1]
        return [cv2.boundingRect(it) for it in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]]

    def overlay() -> object:
        drawn = level.copy()
        for row, col in np.ndindex(label["rows"], label["cols"]):
            at = int(label["x0"] + col * label["dx"]), int(label["y0"] + row * label["dy"])
            corners = [(int(at[0] + side * label["dx"] / 2), int(at[1] + side * label["dy"] / 2)) for side in (-1, 1)]
            for shade, part in ((0, 25), (255, 60)):
                cv2.rectangle(drawn, *corners, (shade,) * 3, max(int(label["dx"] / part), 1), cv2.LINE_AA)
            cv2.circle(drawn, at, int(label["dx"] / 5), (0, 0, 0), -1, cv2.LINE_AA)
            cv2.putText(drawn, "a", at, cv2.FONT_HERSHEY_SIMPLEX, label["dx"] / 90, (255, 255, 255), 2, cv2.LINE_AA)
        return drawn

    return shared(peers, box) | {
        "decode": lambda: cv2.imread("board.png"),
        "board": lambda: swaps(peers.read_board(level)),
        "track": lambda: bot.swaps(next(frames)),
        "changes": changes,
        "scroll": lambda: cv2.phaseCorrelate(*(peers.gray(frame).astype(np.float32) for frame in (listed, scrolled))),
        "overlay": overlay,
        "save": lambda: cv2.imwrite("saved.png", level),
    }


def main() -> None:
    threads, x, y, width, height = map(int, sys.argv[-5:])
    jobs = (rivals if sys.argv[1] == "peer" else ours)(threads, (x, y, width, height))
    # Plain DINOv2 spends its time on the embedding.
    jobs.setdefault("embed", jobs["identify"])
    for line in sys.stdin:
        job, start = jobs[line.strip()], time.perf_counter()
        job()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
