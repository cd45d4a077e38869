"""Each kind of write meets a full disk, or is killed halfway. A limit on the size of files brings both about."""

import shutil
import signal
import subprocess
import sys

import pytest

import tapsight as ts

GAME = "sample:1@480x270,elements"
LIMITED = """
import resource, signal, sys
from tapsight.__main__ import main
signal.signal(signal.SIGXFSZ, signal.{handler})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
sys.exit(main())
"""
# A command, the file that it stores, and a size that this file passes while those before it do not.
WRITES = {
    "gallery": ("identify items shot.png --save items.gallery", "items.gallery", 300),
    "registry": ("characters village.png --registry seen.registry", "seen.registry", 300),
    "case": ("pack keep pack shot.png", "pack/cases/shot.png", 300),
    "script": ("script run -o script.yaml --force", "script.yaml", 40),
}


def run(folder, words, limit=-1, handler="SIG_IGN"):
    command = [sys.executable, "-B", "-c", LIMITED.format(limit=limit, handler=handler), *words.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def assert_stopped(done, handler):
    if handler == "SIG_DFL":
        assert done.returncode == -signal.SIGXFSZ, done.stderr
    else:
        assert done.returncode == 3 and "cannot write" in done.stderr and "too large" in done.stderr, done.stderr


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    (folder / "items").mkdir()
    for name, start in [("shot", "title"), ("items/title", "title"), ("village", "village")]:
        ts.SampleGame(1, size=(480, 270), start=start).capture().save(folder / f"{name}.png")
    ts.play(GAME, steps=1, text=False, out=folder / "run")
    assert run(folder, "pack new pack").returncode == 0
    for words, file, _ in WRITES.values():
        done = run(folder, words)
        assert (folder / file).exists(), done.stdout + done.stderr
    return folder


@pytest.mark.parametrize("handler", ["SIG_IGN", "SIG_DFL"], ids=["full", "killed"])
@pytest.mark.parametrize("kind", WRITES)
def test_a_failed_write_leaves_what_was_stored(stored, tmp_path, kind, handler):
    words, file, limit = WRITES[kind]
    folder = shutil.copytree(stored, tmp_path / "copy")
    assert_stopped(run(folder, words, limit, handler), handler)
    for path in (path.relative_to(stored) for path in stored.rglob("*") if path.is_file()):
        assert (folder / path).read_bytes() == (stored / path).read_bytes(), path
    assert ts.Pack(folder / "pack")


@pytest.mark.parametrize("handler", ["SIG_IGN", "SIG_DFL"], ids=["full", "killed"])
def test_a_run_that_cannot_write_on_keeps_its_steps(tmp_path, handler):
    words = "play --device sample:1@480x270,start=board --no-text --moves 20 --out run"
    assert_stopped(run(tmp_path, words, 100_000, handler), handler)
    kept = ts.Run(tmp_path / "run")
    assert kept.steps and not kept.passed and all(step.overlay().size == (480, 270) for step in kept.steps)
