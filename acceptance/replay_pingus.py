"""Records xdotool's input in Debian's Pingus under Xvfb, and replays it at other window sizes, all through the CLI."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pingus import running

import tapsight as ts

RECORDED = "800x600"
# What is clicked or pressed, each with a text of the screen on which that is done.
ROUTE = [
    ("Story", "Options"),
    ("Option Menu", "Escape"),
    ("Story", "Levelsets"),
    ("Xmas", "Xmas"),
    ("Bridge", "Bridge"),
]
GOAL = "Play"


def middle_of(game: ts.Game, text: str) -> list[str]:
    """Where a person would click. It fails where the text does not come."""
    x, y, width, height = game.wait_for(text, timeout=60).box
    return [str(x + width // 2), str(y + height // 2)]


def record(folder: Path) -> Path:
    with running(RECORDED) as display, ts.connect(f"x11:{display}") as game:
        middle_of(game, ROUTE[0][0])
        command = ["tapsight", "record", "--device", f"x11:{display}", "--out", str(folder / "recording")]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as recorder:
            try:
                assert recorder.stderr and "Recording" in recorder.stderr.readline()
                for sign, target in ROUTE:
                    middle_of(game, sign)
                    time.sleep(1.5)
                    click = ["sleep", "0.4", "mousedown", "1", "sleep", "0.1", "mouseup", "1"]
                    words = ["key", target] if target == "Escape" else ["mousemove", *middle_of(game, target), *click]
                    subprocess.run(["xdotool", *words], env={**os.environ, "DISPLAY": display}, check=True)
                middle_of(game, GOAL)
                time.sleep(3)
            finally:
                recorder.send_signal(signal.SIGINT)
                recorder.wait()
    subprocess.run(["tapsight", "script", folder / "recording", "-o", folder / "menus.yaml"], check=True)
    return folder / "menus.yaml"


def replays(script: Path, size: str) -> bool:
    with running(size) as display, ts.connect(f"x11:{display}") as game:
        middle_of(game, ROUTE[0][0])
        done = subprocess.run(
            ["tapsight", "replay", script, "--device", f"x11:{display}", "--out", script.parent / size]
        )
        return done.returncode == 0 and bool(middle_of(game, GOAL))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["1280x900", "1024x768"])
    parser.add_argument("--out", type=Path, help="keep the recording, the script and the replays here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        script = record(options.out or Path(folder))
        print(script.read_text())
        return not all([replays(script, size) for size in options.sizes])


if __name__ == "__main__":
    sys.exit(main())
