"""Maps Debian's Pingus with no pack, and follows that map at another window size."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from pingus import running

import tapsight as ts

# Screens that the map must have once each, by a word that they always show.
WORDS = ["Editor", "Fullscreen", "Solved"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", type=Path, help="keep the map here")
    parser.add_argument("--steps", type=int, default=120)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pack = options.pack or Path(scratch, "pack")
        with running("800x600") as display, ts.connect(f"x11:{display}") as game:
            game.wait_for("Levelsets")
            found = ts.explore(f"x11:{display}@Pingus", pack=pack, steps=options.steps, save=False, on_step=print)
        print(found)
        stored: dict[str, Any] = ts.Pack(pack).to_dict()
        screens = stored["map"]["screens"]
        showing = {word: [name for name, it in screens.items() if word in it["words"].split()] for word in WORDS}
        print(showing)
        if not found.passed or any(len(names) != 1 for names in showing.values()):
            return 1
        with running("1024x768") as display, ts.connect(f"x11:{display}") as game:
            game.wait_for("Levelsets")
            for word in reversed(WORDS):
                run = ts.goto(f"x11:{display}@Pingus", showing[word][0], pack=pack, save=False, on_step=print)
                print(run)
                if not run.passed:
                    return 1
                game.wait_for(word)
    return 0


if __name__ == "__main__":
    sys.exit(main())
