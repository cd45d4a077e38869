"""Plants 20 faults in long lists that glide. An audit must find those alone, in time that grows with the rows."""

import sys
import tempfile
import time
from pathlib import Path

from audit_lists import faults, plant, sample_rows, write

import tapsight as ts

FAULTS = 20
SHORT, LONG = 500, 5000
MOST_RATIO = 12


def audit(seed: int, count: int, language: str) -> tuple[bool, float]:
    """Whether it was right, and the processor's seconds."""
    master, planted = plant(sample_rows(seed, count, language), seed, FAULTS, "count")
    game = f"sample:{seed}@720x1280,start=items,inertia,rows={count},lang={language}"
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        found = ts.audit(game, write(Path(folder, "master.csv"), master), out=Path(folder, "run"))
        seconds = time.process_time() - start
    told = faults(found)
    hits, false = sum(fault in told for fault in planted), [fault for fault in told if fault not in planted]
    print(f"{count} rows, {language}: {hits} of {FAULTS} found, {len(false)} false, {seconds:.0f} s", flush=True)
    is_right = told == planted and not found.doubts
    if not is_right:
        print(found)
    return is_right, seconds


if __name__ == "__main__":
    ts.set_threads(1)
    results = [audit(1, SHORT, "en"), audit(1, LONG, "en"), audit(2, SHORT, "ja")]
    ratio = results[1][1] / results[0][1]
    print(f"{LONG} rows take {ratio:.1f} times as long as {SHORT}")
    sys.exit(not (all(is_right for is_right, _ in results) and ratio <= MOST_RATIO))
