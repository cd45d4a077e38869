"""Takes Debian's Pingus through its menus at several window sizes, with a pack that holds no coordinates."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import tapsight as ts

PACK = Path(__file__).parents[1] / "examples/pingus-pack"


def start(stack: ExitStack, *command: str, env: dict[str, str] | None = None) -> subprocess.Popen[str]:
    process = stack.enter_context(subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True))
    stack.callback(process.terminate)
    return process


@contextmanager
def running(size: str) -> Iterator[str]:
    """Pingus on a screen of its own, whose name it gives."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        server = start(stack, "Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24")
        assert server.stdout
        display = f":{server.stdout.readline().strip()}"
        env = {**os.environ, "DISPLAY": display, "HOME": home, "LC_ALL": "C"}
        quiet = ["--disable-sound", "--disable-music", "--fps", "20"]
        start(stack, "/usr/games/pingus", "--window", "--geometry", size, *quiet, env=env)
        yield display


def passes(size: str, out: Path | None) -> bool:
    with running(size) as display:
        run = ts.play(f"x11:{display}", pack=PACK, mission="start-a-level", out=out and out / size, save=bool(out))
    print(*run.steps, f"{size}: {run}", sep="\n")
    return run.passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["800x600", "1280x900"])
    parser.add_argument("--out", type=Path, help="keep each run's trace here")
    options = parser.parse_args()
    return not all([passes(size, options.out) for size in options.sizes])


if __name__ == "__main__":
    sys.exit(main())
