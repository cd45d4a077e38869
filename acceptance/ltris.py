"""Plays Debian's LTris under Xvfb with no pack and no model, and holds each key to what the pixels of the well show."""

import sys
import tempfile

import numpy as np
from rigs import process, x11

import tapsight as ts

#: The well's left edge and a cell's side, in pixels, and its columns. Below these rows lies the piece's shadow.
LEFT, CELL, COLUMNS, ROWS = 70, 20, 10, 15
PIECES = 3
#: LTris repeats a key after about as long as a plain press lasts.
TAP = 0.02


def piece(game: ts.Game) -> tuple[list[int], list[int]]:
    """The rows and the columns of the falling piece, which is far brighter than the well."""
    well = np.asarray(game.capture())[: ROWS * CELL, LEFT : LEFT + COLUMNS * CELL].max(axis=2)
    rows, columns = np.nonzero(well.reshape(ROWS, CELL, COLUMNS, CELL).mean(axis=(1, 3)) > 110)
    return sorted(set(rows.tolist())), sorted(set(columns.tolist()))


def steer(game: ts.Game, way: str, wall: int) -> dict[str, bool]:
    """Waits for a piece to be whole in the well, and says which keys did to it what they should."""
    while not 1 <= min(piece(game)[0], default=ROWS) <= 5:
        game.press_key("down", hold=TAP)
    right = {}
    for key, step in [("left", -1), ("right", 1)]:
        _, before = piece(game)
        game.press_key(key, hold=TAP)
        right[key] = piece(game)[1] == [column + step for column in before]
    game.press_key(way, hold=0.8)
    right[f"holding {way}"] = wall in piece(game)[1]
    # By itself it would take several seconds to leave these rows.
    game.press_key("down", hold=0.6)
    right["holding down"] = wall not in piece(game)[1]
    return right


def main() -> bool:
    with (
        x11.display("640x480x24") as screen,
        tempfile.TemporaryDirectory() as home,
        process("ltris", env=screen.env | {"HOME": home, "SDL_AUDIODRIVER": "dummy"}),
    ):
        screen.find("LTris")
        with ts.connect(f"x11:{screen.name}@LTris") as game:
            game.wait_for("New Game")
            # "Demo" turns to a game that takes keys. Its tooltip hides the menu until the pointer is elsewhere.
            for caption in ["New Game", "Demo", "Score", "Start Game"]:
                game.click_at(caption)
            pieces = [steer(game, *[("right", COLUMNS - 1), ("left", 0)][number % 2]) for number in range(PIECES)]
    right = [did for keys in pieces for did in keys.values()]
    print(f"{sum(right)} of {len(right)} keys did what they should", *([] if all(right) else pieces))
    return all(right)


if __name__ == "__main__":
    sys.exit(not main())
