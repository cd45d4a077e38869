"""Plays Debian's LTris under Xvfb with no pack and no model, and holds each key to what the pixels of the well show."""

import sys
import tempfile
import time

import numpy as np
from rigs import process, x11

import tapsight as ts

#: The well's left edge and a cell's side, in pixels, and its columns. Below these rows lies the piece's shadow.
LEFT, CELL, COLUMNS, ROWS = 70, 20, 10, 15
PIECES = 3


def columns(game: ts.Game) -> list[int]:
    """Those that hold a block of the falling piece, which is far brighter than the well."""
    well = np.asarray(game.capture())[: ROWS * CELL, LEFT : LEFT + COLUMNS * CELL].max(axis=2)
    cells = well.reshape(ROWS, CELL, COLUMNS, CELL).mean(axis=(1, 3))
    return [column for column in range(COLUMNS) if cells[:, column].max() > 110]


def main() -> bool:
    with (
        x11.display("640x480x24") as screen,
        tempfile.TemporaryDirectory() as home,
        process("ltris", env=screen.env | {"HOME": home, "SDL_AUDIODRIVER": "dummy"}),
    ):
        screen.find("LTris")
        with ts.connect(f"x11:{screen.name}@LTris") as game:
            game.wait_for("New Game")
            # "Demo" turns to a game that takes keys. Its tooltip hides the menu until the pointer is on the title.
            for caption in ["New Game", "Demo", "LTris", "Start Game"]:
                game.click_at(caption)
            right, took = [], []
            for piece in range(PIECES):
                while len(columns(game)) < 2:
                    game.sleep(0.1)
                for key, step in [("left", -1), ("left", -1), ("right", 1)]:
                    before, start = columns(game), time.perf_counter()
                    game.press_key(key)
                    took.append(time.perf_counter() - start)
                    right.append(columns(game) == [column + step for column in before])
                key, wall = [("right", COLUMNS - 1), ("left", 0)][piece % 2]
                game.press_key(key, hold=1.2)
                right.append(wall in columns(game))
                game.press_key("space")
                game.sleep(0.5)
                right.append(wall not in columns(game))
    print(f"{sum(right)} of {len(right)} keys did what they should; a press took {1000 * np.median(took):.0f} ms")
    return all(right)


if __name__ == "__main__":
    sys.exit(not main())
