"""Tries each limit that the manual states, and each feature at ten times its usual size. Words pick rows by name.

Each try is a process of its own with one thread, under a cap on memory and on processor time. At a limit a job must
work, and one past it it must be refused quickly and by that limit. Ten times the size may cost twenty times as much.
"""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import NamedTuple

import sized
import sized_runs as runs
import sized_tables as tables

import tapsight as ts

MEMORY, SECONDS, REFUSAL_SECONDS = 4 << 30, 60, 10
# Twice the growth of the job, above a time that is too short to compare.
GROWTH, SHORTEST = 20, 0.02
KIB, MIB = 1 << 10, 1 << 20

Job = Callable[[int], Callable[[], object]]

# The job, the most that it takes, and words of its refusal.
LIMITS: dict[str, tuple[Job, int, str]] = {
    "image: rows of 10,000 pixels": (sized.image, 10_000, "100 megapixels"),
    "image: bytes": (sized.image_file, 1024 * MIB, "1024 MiB"),
    "template: side": (sized.template, 8192, "8192"),
    "template: files": (sized.template_folder, 10_000, "10000"),
    "board: side": (sized.solver, 64, "64"),
    "board: examples": (sized.examples, 128, "128"),
    "marks: elements": (sized.elements, 5000, "5000"),
    "embedder: patches": (sized.patches, 4096, "4096"),
    "pack: files": (sized.pack_files, 20_000, "20000 files"),
    "pack: depth": (sized.pack_depth, 8, "8 folders"),
    "pack: bytes": (sized.pack_bytes, 512 * MIB, "512 MiB"),
    "pack: megapixels": (sized.pack_pixels("galleries/a"), 500, "500 megapixels"),
    "pack: megapixels of templates": (sized.pack_pixels("templates"), 100, "100 megapixels"),
    "template: megapixels of a folder": (
        sized.pack_pixels("a", lambda: ts.TemplateSet("pack/a")),
        100,
        "100 megapixels",
    ),
    "pack: pieces": (sized.pieces, 128, "128"),
    "pack: taught boards": (sized.lessons, 64, "64 boards"),
    "pack: bytes of a text": (sized.pack_text, MIB, "1 MiB"),
    "pack: bytes of all texts": (sized.pack_text, 8 * MIB, "8 MiB"),
    "yaml: depth": (sized.yaml_depth, 32, "32 levels"),
    "yaml: items": (sized.yaml_items, 2000, "2000 items"),
    "replay: steps": (runs.replay, 2000, "2000 items"),
    "suite: cases": (runs.suite, 2000, "2000 items"),
    "suite: retries": (runs.retries, 10, "10"),
    "master: bytes": (tables.master_bytes, 256 * MIB, "256 MiB"),
    "master: rows": (tables.master_rows, 1_000_000, "1000000 rows"),
    "master: columns": (tables.master_columns, 1000, "1000 columns"),
    "master: cells, most of them empty": (tables.master_gaps, 5_000_000, "5000000 cells"),
    "master: unpacked bytes": (tables.workbook_bytes, 1024 * MIB, "1 GiB"),
    "master: MiB of shared text": (tables.workbook_text, 256, "256 MiB"),
    "script: bytes": (runs.script_bytes, 64 * KIB, "64 KiB"),
    "script: output": (runs.script("print(('a'):rep({} - 1))"), 64 * KIB, "64 KiB"),
    "script: searched text": (runs.script("('a'):rep({}):find('b')"), 64 * KIB, "at most"),
    "script: pattern": (runs.script("('a'):find(('b'):rep({}))"), KIB, "at most"),
    "script: calls": (runs.script("for _ = 1, {} do pcall(click_at, 1, 2) end"), 20_000, "20000 calls"),
    "script: bytes of a schema": (runs.schema, 32 * KIB, "32 KiB"),
    "script: seconds of a key": (runs.script("press_key('left', {})"), 30, "30"),
    "play-test: personas": (runs.personas, 32, "32 personas"),
    "gateway: bytes of a text": (runs.say, 480, "480 bytes"),
    "gateway: bytes of a call": (runs.report, 16 * KIB, "16 KiB"),
    "gateway: bytes of a notebook": (runs.notebook, 64 * KIB, "64 KiB"),
    "gateway: bytes of an answer": (runs.answer, 256 * KIB, "256 KiB"),
    "sample: rows": (sized.sample_rows, 100_000, "100000"),
    "sample: side": (sized.sample_side, 5120, "5120"),
}
# To work at these takes many minutes of a model.
REFUSALS: dict[str, tuple[Job, int, str]] = {
    "gallery: files": (sized.gallery_folder, 10_000, "10000"),
    "gallery: references": (sized.references, 100_000, "100000"),
    "compare: calls": (runs.compare, 100_000, "100000 calls"),
}
# The job, and its usual size.
SIZES: dict[str, tuple[Job, int]] = {
    "board: megapixels": (sized.on_frame("board", ts.read_board), 2),
    "marks: megapixels": (sized.on_frame("shop", ts.find_marks), 2),
    "text: megapixels": (sized.on_frame("shop", ts.read_lines), 2),
    "screens: megapixels": (sized.on_frame("shop", lambda frame: ts.diff(frame, frame[::-1]).overlay()), 2),
    "template: megapixels": (sized.on_frame("shop", sized.find_corner), 2),
    "characters: megapixels": (sized.on_frame("village", lambda frame: ts.Registry().see(frame)), 2),
    "template: a set": (sized.template_folder, 100),
    "gallery: size": (sized.references, 30),
    "pack: screens": (sized.screens, 1000),
    "pack: cases": (sized.cases, 20),
    "run: steps played, read and sent on": (runs.run, 10),
    "recording: steps made into a script": (runs.recording, 20),
    "replay: length": (runs.replay, 200),
    "map: screens": (runs.large_map, 25),
    "memory: runs": (runs.memory, 100),
    "suite: size": (runs.suite, 200),
    "audit: rows": (tables.audit(columns=5, letters=12), 10_000),
    "audit: rows of 200 columns": (tables.audit(columns=200, letters=12), 100),
    "audit: rows of long texts": (tables.audit(columns=3, letters=2000), 100),
    "audit: columns": (tables.master_columns, 100),
    "audit: responses of a HAR file": (tables.har, 1000),
    "play-test: moves": (runs.moves, 100),
}


class Try(NamedTuple):
    refusal: str | None
    seconds: float = 0
    megabytes: int = 0

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:5} MB"


def used() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def capped(name: str, size: int, folder: str) -> Try:
    os.chdir(folder)
    ts.set_threads(1)
    job = (LIMITS | REFUSALS | SIZES)[name][0](size)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + SECONDS,) * 2)
    start, refusal = used(), None
    try:
        job()
    except ts.InputError as error:
        refusal = str(error)
    return Try(refusal, used() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // KIB)


def attempt(name: str, size: int) -> Try:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("fork")) as process:
        try:
            return process.submit(capped, name, size, folder).result()
        except BrokenProcessPool:
            return Try("it died, or passed a cap")
        except Exception as error:
            return Try(f"it raised {error!r}")


def judge(name: str) -> tuple[str, str | None]:
    """A row's figures, and what is wrong."""
    if name in SIZES:
        usual, large = (attempt(name, times * SIZES[name][1]) for times in (1, 10))
        is_steep = large.seconds > GROWTH * max(usual.seconds, SHORTEST)
        return f"usual {usual}   ten times {large}", usual.refusal or large.refusal or (
            "too steep" if is_steep else None
        )
    _, most, words = (LIMITS | REFUSALS)[name]
    at, past = attempt(name, most) if name in LIMITS else Try(None), attempt(name, most + 1)
    is_refused = words in (past.refusal or "").replace(",", "") and past.seconds < REFUSAL_SECONDS
    return f"at it {at}   past it   {past}", at.refusal or (None if is_refused else f"past it: {past.refusal}")


def main() -> int:
    faults = 0
    for name in LIMITS | REFUSALS | SIZES:
        if any(word in name for word in sys.argv[1:] or [""]):
            figures, fault = judge(name)
            print(f"{name:38} {figures}   {f'FAILED: {fault[:300]}' if fault else ''}", flush=True)
            faults += fault is not None
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main())
