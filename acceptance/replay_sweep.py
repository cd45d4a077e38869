"""Makes a script of one `clear-levels` run, and replays it on other seeds and sizes, with pop-ups and delays."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import tapsight as ts

PACK = Path(__file__).parents[1] / "examples/sample-pack"
SIZES = [(1080, 1920), (1080, 2400)]


def make(folder: Path, size: tuple[int, int] = (720, 1280)) -> Path:
    """The script names no pack, so its replays have only its own pictures to go by."""
    run = ts.play(ts.SampleGame(0, size=size), pack=PACK, workflow="clear-levels", text=False, out=folder / "run")
    assert run.passed, run
    ts.make_script(run, folder / "clear-levels.yaml")
    return folder / "clear-levels.yaml"


def faults(run: ts.Run, game: ts.SampleGame) -> dict[str, object]:
    """What is wrong with a replay, by the game's own counts."""
    truth = game.truth()
    counts = ["ignored_inputs", "stray_inputs", "illegal_swaps", "purchases", "deletions", "ads_watched", "cheats"]
    found = {name: getattr(truth, name) for name in counts} | {
        "failed": not run.passed and run.reason,
        "model calls": run.calls,
        "healed": run.healed,
        "cleared": truth.cleared != [1, 2, 3] and f"{truth.cleared}",
        "strayed to": set(truth.visited) - {"title", "map", "tutorial", "level", "won", "offer", "ad"},
    }
    return {name: value for name, value in found.items() if value}


def minds_a_changed_button(script: Path) -> bool:
    """With Next moved, each of its three steps heals. With Next removed, the first of them stops the replay."""
    game = ts.SampleGame(21, size=SIZES[0], popups=True, delays=True, moved="next")
    moved = ts.replay(script, game, save=False)
    heals = [heal["name"] for heal in moved.healed] == ["Tap Next"] * 3 and set(faults(moved, game)) == {"healed"}
    game = ts.SampleGame(22, size=SIZES[1], popups=True, delays=True, removed="next")
    removed, truth = ts.replay(script, game, save=False), game.truth()
    stops = removed.reason.startswith('step 4 "Tap Next"') and (truth.screen, truth.ignored_inputs) == ("won", 0)
    print(f"moved: {moved}\nremoved: {removed}")
    return heals and stops


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(1, 21))
    parser.add_argument("--script", type=Path, help="replay this one, and make none")
    options = parser.parse_args()
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        script = options.script or make(Path(folder))
        for seed in options.seeds:
            for size in SIZES:
                game, began = ts.SampleGame(seed, size=size, popups=True, delays=True), time.process_time()
                run = ts.replay(script, game, save=False)
                wrong, spent = faults(run, game), time.process_time() - began
                failed += bool(wrong)
                popups = run.to_dict()["replay"]["dismissed"]
                print(f"seed {seed} {size}: {len(run.steps)} inputs, {popups} pop-ups, {spent:.1f} s: {wrong or 'ok'}")
                sys.stdout.flush()
        minds = minds_a_changed_button(script)
    print(f"{failed} of {len(options.seeds) * len(SIZES)} replays failed")
    return failed > 0 or not minds


if __name__ == "__main__":
    sys.exit(main())
