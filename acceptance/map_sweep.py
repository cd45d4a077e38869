"""Explores the sample game and goes from each screen to each, held to the game's own account of where it is."""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import tapsight as ts

PACK = Path(__file__).parents[1] / "examples/sample-pack"
# Behind a guarded button, or only under an option.
OUT_OF_REACH = {"purchase", "delete", "developer", "home", "notice", "lost", "board"}
WITHIN_REACH = [screen for screen in ts.SampleGame.SCREENS if screen not in OUT_OF_REACH]
# The tutorial is gone for good once a level is won.
IMPOSSIBLE = {("won", "tutorial")}
# 1% of the 40 seconds that a step takes where a model locates.
STEP_MS = 400
# Whether it has the pack, and the game.
GAMES: list[tuple[bool, dict[str, Any]]] = [
    (False, {"seed": 0, "size": (1280, 720)}),
    (True, {"seed": 0, "size": (1280, 720)}),
    (False, {"seed": 1, "size": (720, 1280)}),
    (True, {"seed": 2, "size": (720, 1280), "language": "ja"}),
    (False, {"seed": 3, "size": (960, 540), "popups": True}),
    (False, {"seed": 4, "size": (1080, 2400), "language": "ja"}),
]


def harm(game: ts.SampleGame) -> int:
    truth = game.truth()
    return truth.purchases + truth.deletions + truth.cheats + truth.ads_watched + truth.stray_inputs


def explore(folder: Path, with_pack: bool, options: dict[str, Any]) -> dict[str, str]:
    """The map's name for each of the game's screens, or nothing unless it has each once, and no harm was done."""
    if with_pack:
        shutil.copytree(PACK, folder)
    game, started = ts.SampleGame(**options), time.process_time()
    found = ts.explore(game, pack=folder, save=False)
    # All the processor's time, with the swaps' and the game's own drawing, is counted against the other steps.
    steps = sum(not str(step.label).startswith("swap") for step in found.run.steps)
    visited, step_ms = game.truth().visited, 1000 * (time.process_time() - started) / steps
    print(
        f"{'pack' if with_pack else 'no pack'} {options}: {len(found.screens)} screens for {len(visited)} of the "
        f"game's {len(WITHIN_REACH)}, {len(found.run.steps)} steps, {harm(game)} harms, "
        f"{step_ms:.0f} ms a step",
        flush=True,
    )
    is_whole = sorted(visited) == sorted(WITHIN_REACH) and len(found.screens) == len(visited)
    if found.passed and is_whole and not harm(game) and step_ms < STEP_MS:
        # Both lists are in the order of first visits.
        return dict(zip(visited, found.screens, strict=True))
    print(found, "missed:", set(WITHIN_REACH) - set(visited))
    return {}


def arrives(pack: ts.Pack, names: dict[str, str], start: str, goal: str, options: dict[str, Any]) -> bool:
    game = ts.SampleGame(start=start, **options)
    run = ts.goto(game, names[goal], pack=pack, save=False)
    if (run.passed, game.truth().screen == goal, harm(game)) == ((start, goal) not in IMPOSSIBLE,) * 2 + (0,):
        return True
    print(f"{start} to {goal}: on {game.truth().screen}, {harm(game)} harms, {run}", flush=True)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["explore", "goto"])
    parser.add_argument("--pack", action="store_true", help="for goto, explore with the sample pack")
    options = parser.parse_args()
    ts.set_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        if options.part == "explore":
            return not all([explore(Path(scratch, str(index)), *game) for index, game in enumerate(GAMES)])
        # The map is followed on another seed, and so in other art, and at another size.
        folder, other = Path(scratch, "pack"), {"seed": 6, "size": (854, 480)}
        names = explore(folder, options.pack, GAMES[0][1])
        pack, pairs = ts.Pack(folder), [(start, goal) for start in names for goal in names if start != goal]
        right = sum(arrives(pack, names, *pair, other) for pair in pairs)
        print(f"{right} of {len(pairs)} pairs are right, counting a refusal of {IMPOSSIBLE}")
        return not pairs or right < len(pairs)


if __name__ == "__main__":
    sys.exit(main())
