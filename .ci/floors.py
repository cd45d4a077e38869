"""Runs the scorers for the areas in .ci/floors, and fails where a figure is below its floor or missing."""

import os
import re
import subprocess
import sys
from pathlib import Path

FIGURE = re.compile(r"^(\w+): (.+?) [\d.]+% \((\d+)/(\d+)\)", re.MULTILINE)


def main() -> int:
    lines = Path(__file__).with_name("floors").read_text(encoding="utf-8").splitlines()
    floors = [line.split("|") for line in lines if line and not line.startswith("#")]
    areas = dict.fromkeys(area for area, _, _ in floors)
    # The scorer's own status is about its targets. Here the floors decide.
    command = [sys.executable, str(Path(os.environ["TAPSIGHT_TOOLS"], "score.py")), *areas]
    report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    print(report, end="")
    figures = {(area, name): 100 * int(part) / max(1, int(whole)) for area, name, part, whole in FIGURE.findall(report)}
    below = [(area, name, floor) for area, name, floor in floors if figures.get((area, name), -1) < float(floor)]
    for area, name, floor in below:
        print(f"{area}: {name} is missing or below its floor of {floor}%")
    return bool(below)


if __name__ == "__main__":
    sys.exit(main())
