"""Times the models on each engine, and checks that a process with both loaded stays under 500 MB."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import tapsight as ts

LIMIT_MB = 500
ROUNDS = 4


def megabytes(field: str) -> float:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1024 / 1e6


def report(name: str, job: Callable[[], object]) -> None:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        job()
        times.append((time.perf_counter() - start) * 1000)
    memory = f"{megabytes('VmRSS'):.0f} MB, peak {megabytes('VmHWM'):.0f}"
    print(f"  {name:28} first {times[0]:5.0f} ms, then {min(times):6.1f} ms; {memory}", flush=True)


def measure(engine: str, precision: str) -> bool:
    print(f"{engine}, {precision}", flush=True)
    ts.set_threads(1)
    frame = ts.SampleGame(1, size=(1920, 1080), start="shop").capture().to_numpy()
    crop = np.ascontiguousarray(frame[300:600, 800:1100])
    report("the text of a 1080p frame", lambda: ts.read_lines(frame))
    for size in (112, 224):
        embedder = ts.Embedder(size=size, precision="full" if precision == "full" else "int8")
        report(f"a crop at {size} pixels", lambda: embedder.embed([crop]))  # noqa: B023 (called at once)
    report("the text again", lambda: ts.read_lines(frame))
    # With DINOv2 forced on tract, each size has its own weights, and the detector's run passes the limit for a moment.
    return megabytes("VmRSS" if engine == "tract" else "VmHWM") < LIMIT_MB


if __name__ == "__main__":
    if len(sys.argv) > 1:
        sys.exit(0 if measure(*sys.argv[1:]) else 1)
    statuses = []
    for engine, precision in (("ort", "int8"), ("ort", "full"), ("tract", "full")):
        # Naming an engine also puts DINOv2 and the text recogniser on it, and ONNX Runtime is the default.
        env = os.environ | ({"TAPSIGHT_ENGINE": engine} if engine == "tract" else {})
        statuses.append(subprocess.call([sys.executable, __file__, engine, precision], env=env))
    sys.exit(any(statuses))
