"""Scores the built reader on generated screens whose pictures come from a set that training never drew from."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

import tapsight as ts

from .samples import sheet
from .synth.paint import Array, Dice, load_sets
from .synth.screens import staged
from .synth.sheet import MARGIN, UNJUDGED, Content, Sheet

MOVABLE = (Content.PIECE, Content.BONUS, Content.SPECIAL)
FIRST_SEED = 10**9  # far from those of training
Place = tuple[int, int]


def _has_line_through(kinds: Array, place: Place) -> bool:
    row, col = place
    lines = (kinds[row, max(0, col - 2) : col + 3], kinds[max(0, row - 2) : row + 3, col])
    return kinds[place] >= 0 and any(
        "111" in "".join(str(int(same)) for same in line == kinds[place]) for line in lines
    )


def _is_legal(made: Sheet, a: Place, b: Place) -> bool:
    kinds = np.pad(made.kinds, MARGIN, constant_values=-1)
    content = np.pad(made.content, MARGIN)
    kinds[a], kinds[b] = kinds[b], kinds[a]
    moves = content[a] in MOVABLE and content[b] in MOVABLE and kinds[a] != kinds[b]
    return moves and (_has_line_through(kinds, a) or _has_line_through(kinds, b))


def judge(made: Sheet, scale: float, board: ts.Board | None) -> Counter[str]:
    swaps = board.swaps() if board else []
    if not made.is_board:
        return Counter(others=1, others_refused=not swaps)
    content, kinds = np.pad(made.content, MARGIN), np.pad(made.kinds, MARGIN, constant_values=-1)

    def place(point: tuple[float, float]) -> Place:
        row, col = int(point[1] / scale / made.dy), int(point[0] / scale / made.dx)
        return min(row, content.shape[0] - 1), min(col, content.shape[1] - 1)

    read = {place(cell.center): cell.kind for row in (board.cells if board else []) for cell in row if cell.movable}
    plain = [(row, col) for row, col in np.argwhere(content == Content.PIECE).tolist()]
    pairs = {(kinds[at], read.get(at)) for at in plain}
    grouped = len(pairs) == len({true for true, _ in pairs}) == len({said for _, said in pairs} - {None})
    nothing_else = all(content[at] in (*MOVABLE, UNJUDGED, Content.COVERED) for at in read)
    judged = [] if (content == UNJUDGED).any() or (content == Content.COVERED).any() else swaps
    legal = sum(_is_legal(made, place(swap.start), place(swap.end)) for swap in judged)
    return Counter(
        boards=1,
        boards_found=board is not None,
        boards_exact=grouped and nothing_else,
        swaps=len(judged),
        swaps_legal=legal,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("art", type=Path, help="the folder that fetch_art.py filled")
    parser.add_argument("--screens", type=int, default=2000)
    options = parser.parse_args()
    sets, total = load_sets(options.art, ["emojione"]), Counter[str]()
    for seed in range(options.screens):
        made = sheet(Dice(FIRST_SEED + seed, sets))
        scale = made.dice.uniform(1, 1.6)
        width, height = (round(side * scale) for side in made.image.size)
        screen = staged(made, (width + made.dice.randrange(width), height), (0, 0), (width, height))
        total += judge(made, scale, ts.read_board(screen))
    for figure in ("boards_found", "boards_exact", "swaps_legal", "others_refused"):
        count, whole = total[figure], total[figure.partition("_")[0]]
        print(f"{figure.replace('_', ' ')}: {count / whole:.1%} ({count}/{whole})")


if __name__ == "__main__":
    main()
