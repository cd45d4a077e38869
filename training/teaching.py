"""Teaches generated games that the reader gets wrong, one frame each, and scores their other boards.

The games come in the order of their seeds. One is misread where its first board is, and three of the next six.
The tester takes the first misread board that shows each kind twice and each sort of thing that the game has, and
corrects one cell that is shown wrong at a time, ten at most. Placing the grid counts as one.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np

import tapsight as ts

from .synth.games import Game, Level
from .synth.paint import Array, load_sets
from .synth.sheet import Content

FIRST_SEED = 3 * 10**9  # the reader's constants were chosen on the games from 2 * 10**9 on
SIZES = ((960, 540), (640, 360), (1280, 720))  # the first is taught
MOST_CORRECTIONS = 10
FIRST_UNSEEN = 100  # the number of the first level that is scored
SLIP = 0.08  # how far off a hand drags each edge of the grid, in cells
MOVABLE = (Content.PIECE, Content.BONUS, Content.SPECIAL)
WORDS = ("hole", "piece", "bonus", "bonus", "locked", "obstacle")
Place = tuple[int, int]


def on_truth(level: Level, board: ts.Board) -> dict[Place, ts.Cell] | None:
    """Each cell that is read, by its true place. None where the lattice is off."""
    (x, y, width, height), (rows, cols) = level.box, level.content.shape
    cells = {}
    for cell in (cell for row in board.cells for cell in row):
        row, col = (cell.center[1] - y) / height * rows - 0.5, (cell.center[0] - x) / width * cols - 0.5
        if max(abs(row - round(row)), abs(col - round(col))) > 0.3:
            return None
        cells[round(row), round(col)] = cell
    return cells


def places(mask: Array) -> list[Place]:
    return [(row, col) for row, col in np.argwhere(mask).tolist()]


def is_exact(level: Level, board: ts.Board | None) -> bool:
    """Each plain piece moves and is grouped rightly, nothing fixed moves, and no bonus has another's kind."""
    read = {place: cell.kind for place, cell in (board and on_truth(level, board) or {}).items() if cell.movable}
    if not set(read) <= set(places(np.isin(level.content, MOVABLE))):
        return False
    plain = {(level.kinds[place], read.get(place)) for place in places(level.content == Content.PIECE)}
    pairs = plain | {(level.kinds[place], kind) for place, kind in read.items() if kind is not None}
    return len(plain) == len({true for true, _ in plain}) and len(pairs) == len({said for _, said in pairs} - {None})


def wrong_swaps(level: Level, board: ts.Board | None) -> Counter[str]:
    cells = {cell.center: place for place, cell in (board and on_truth(level, board) or {}).items()}
    letters = np.where(np.isin(level.content, MOVABLE[:2]), level.kinds + ord("A"), ord("#"))
    letters[level.content == Content.SPECIAL] = ord("*")
    legal = {
        frozenset((swap.start[::-1], swap.end[::-1]))
        for swap in ts.Board(["".join(map(chr, row)) for row in letters]).swaps()
    }
    offered = [frozenset((cells.get(swap.start), cells.get(swap.end))) for swap in (board.swaps() if board else [])]
    return Counter(swaps=len(offered), illegal=sum(swap not in legal for swap in offered))


def next_correction(level: Level, cells: dict[Place, ts.Cell]) -> tuple[Place, str, str | None] | None:
    """The first cell that is shown wrong, plain pieces first. A kind is called what most of its pieces are shown as."""
    plain = places(level.content == Content.PIECE)
    names: dict[int, str] = {}
    shown = Counter((level.kinds[place], cells[place].name) for place in plain if cells[place].name)
    for (kind, called), _ in shown.most_common():
        if called and kind not in names and called not in names.values():
            names[kind] = called
    for place in plain + places(level.content != Content.PIECE):
        cell, content, kind = cells[place], level.content[place], level.kinds[place]
        name = names.get(kind, f"mine-{kind}") if kind >= 0 else None
        named = cell.name == name or (cell.name is None and content != Content.PIECE)
        if cell.content != WORDS[content] or not named or cell.movable != (content in MOVABLE):
            return place, WORDS[content], name
    return None


def taught(level: Level, folder: Path, hand: random.Random) -> tuple[ts.Pack, int]:
    """The pack after the tester is done, and how many corrections that took."""
    lesson, made = ts.Pack.create(folder).teach(level.pixels), 0
    board, (rows, cols) = lesson.board, level.content.shape
    cells = board and on_truth(level, board)
    if not cells or set(cells) != set(np.ndindex(rows, cols)):
        x, y, width, height = level.box
        left, top, right, bottom = (
            edge + hand.uniform(-SLIP, SLIP) * width / cols for edge in (x, y, x + width, y + height)
        )
        board, made = lesson.grid((round(left), round(top), round(right - left), round(bottom - top)), rows, cols), 1
    while made < MOST_CORRECTIONS and board and (cells := on_truth(level, board)):
        if not (correction := next_correction(level, cells)):
            break
        place, content, name = correction
        board, made = lesson.mark(*place, content, kind=name), made + 1  # type: ignore[arg-type]
    return lesson.save(), made


def frame_to_teach(game: Game) -> Level | None:
    """None for a game that the reader mostly gets right."""
    misses = 0
    for number in range(7):
        level = game.level(number, SIZES[number % 3])
        misses += not is_exact(level, ts.read_board(level.pixels))
        if misses == 0 or number + 1 - misses > 3:  # most games are dropped after one read
            return None
    levels = (game.level(number, SIZES[0]) for number in range(FIRST_UNSEEN))
    return next((it for it in levels if it.shows_all and not is_exact(it, ts.read_board(it.pixels))), None)


def misread_games(seeds: Iterator[int], sets: list[Array]) -> Iterator[tuple[Game, Level]]:
    return ((game, level) for game in (Game(seed, sets) for seed in seeds) if (level := frame_to_teach(game)))


def score(game: Game, level: Level, boards: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        pack, made = taught(level, Path(folder), random.Random(game.seed))
    total = Counter[str]()
    for number in range(boards * len(SIZES)):
        other = game.level(FIRST_UNSEEN + number, SIZES[number % len(SIZES)])
        for who, board in (("before", ts.read_board(other.pixels)), ("after", pack.read_board(other.pixels))):
            total.update({f"{who} {what}": many for what, many in wrong_swaps(other, board).items()})
            total[who] += is_exact(other, board)
        total["boards"] += 1
    print(f"game {game.seed}: {total['before']} of {total['boards']} exact, then {total['after']} ({made} corrections)")
    return total + Counter(games=1, corrections=made, whole=total["after"] >= 0.99 * total["boards"])


def summary(title: str, total: Counter[str]) -> None:
    print(f"{title}: {total['whole']} of {total['games']} games reach 99%, with {total['corrections']} corrections")
    for who in ("before", "after"):
        legal = 1 - total[f"{who} illegal"] / max(1, total[f"{who} swaps"])
        exact, boards = total[who], total["boards"]
        print(f"  {who}: {exact / boards:.1%} exact ({exact}/{boards}), {legal:.2%} of swaps legal")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("art", type=Path, help="the folder that fetch_art.py filled")
    parser.add_argument("--more", type=int, default=30, help="further games, scored on fewer boards")
    options = parser.parse_args()
    ts.set_threads(1)
    games = misread_games(count(FIRST_SEED), load_sets(options.art, ["emojione"]))
    first = sum((score(game, level, 100) for game, level in islice(games, 3)), Counter[str]())
    summary("the first three", first)
    if options.more:
        summary("the next", sum((score(game, level, 6) for game, level in islice(games, options.more)), Counter[str]()))
    return int(first["after"] < 0.99 * first["boards"])


if __name__ == "__main__":
    sys.exit(main())
