"""Each kind of write meets a full disk, or is killed halfway. A limit on the size of files brings both about."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from missing_skill import chat
from wrong_models import PACK

import tapsight as ts

GAME = "sample:1@480x270,elements"
STORED = Path(__file__).parent / "stored"
LIMITED = """
import resource, signal, sys
import tapsight as ts
from tapsight.__main__ import main
signal.signal(signal.SIGXFSZ, signal.{handler})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
if not sys.argv[1].startswith("ts."):
    sys.exit(main())
try:
    eval(" ".join(sys.argv[1:]))
except ts.OutputError as error:
    print(error, file=sys.stderr)
    sys.exit(3)
"""
# A command or a call, the file that it is stopped in, and a size that this file passes while those before it do not.
# These have run once before, so that they replace what they wrote.
AGAIN = {
    "gallery": ("identify items shot.png --save items.gallery", "items.gallery", 300),
    "registry": ("characters village.png --registry seen.registry", "seen.registry", 300),
    "case": ("pack keep pack shot.png", "pack/cases/shot.png", 300),
    "picture": ("diff shot.png village.png --overlay diff.png", "diff.png", 300),
    "report": ("report run", "run/report.html", 300),
    "single file": ("report run --single-file", "run/run.html", 300),
    "animation": ("report run --gif", "run/run.gif", 300),
    "memory": ("learn run --memory memory", "memory/runs", 40),
    "audit": ("audit --master master.csv --rows master.csv --out audit", "audit/audit.html", 300),
    "suite": ("test suite.yaml --out results", "results/index.html", 2000),
    "merge": ("report --merge results --out merged", "merged/index.html", 2000),
    "failed cases": ("pack test pack --frames village.png --out failed", "failed", 300),
}
NEW = {
    "script": ("script other --no-text -o script.yaml --force", "script.pictures", None),
    "pack": ("pack new new", "new/pack.yaml", 300),
    "lesson": ("ts.Pack('pack').teach('board.png').save()", "pack/boards", 300),
    "map": (f"ts.explore('{GAME}', pack='mapped', steps=1, text=False, save=False)", "mapped/map", 300),
    "proposal": ("learn --accept fa9eab1d --pack pack --memory earlier", "pack/screens/map.md", 40),
    "comparison": ("compare board.png --repeats 1 --model {url} --out compared", "compared", 300),
}


def run(folder, words, limit=-1, handler="SIG_IGN"):
    command = [sys.executable, "-B", "-c", LIMITED.format(limit=limit, handler=handler), *words.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def assert_stopped(done, handler, file=""):
    if handler == "SIG_DFL":
        assert done.returncode == -signal.SIGXFSZ, done.stderr
    else:
        assert done.returncode == 3 and "cannot write" in done.stderr and "too large" in done.stderr, done.stderr
        assert file in done.stderr


def contents(folder):
    """Each file but the hidden drafts. One that was set aside counts as where it was."""
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {(path.relative_to(folder).as_posix().replace("/earlier/0001", ""), path.read_bytes()) for path in files}


@pytest.fixture(params=["SIG_IGN", "SIG_DFL"], ids=["full", "killed"])
def handler(request):
    return request.param


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    (folder / "items").mkdir()
    for name, start in [("shot", "title"), ("items/title", "title"), ("village", "village"), ("board", "board")]:
        ts.SampleGame(1, size=(480, 270), start=start).capture().save(folder / f"{name}.png")
    ts.play(GAME, steps=1, text=False, out=folder / "run")
    # Its first screen has the same name and other pixels, and its second is a larger file.
    ts.play(f"{GAME},lang=ja", steps=2, text=False, out=folder / "other")
    ts.make_script(folder / "run", folder / "script.yaml", text=False)
    ts.make_script(folder / "other", folder / "other.yaml", text=False)
    ts.Pack.create(folder / "pack")
    shutil.copytree(STORED / "memory-v1", folder / "earlier")
    (folder / "master.csv").write_text("name,price\nSword,5\nBow,7\n")
    (folder / "suite.yaml").write_text("version: 1\ndevice: sample\nreset: none\ncases: {a: {moves: 1, skip: soon}}\n")
    for words, file, _ in AGAIN.values():
        done = run(folder, words)
        assert (folder / file).exists(), done.stdout + done.stderr
    return folder


@pytest.mark.parametrize("kind", AGAIN | NEW)
def test_a_failed_write_leaves_what_was_stored_and_no_file_cut_off(stored, tmp_path, kind, handler):
    words, file, limit = (AGAIN | NEW)[kind]
    limit = limit or max(path.stat().st_size for path in (stored / "other.pictures").iterdir()) - 1
    folder = shutil.copytree(stored, tmp_path / "copy")
    with chat(lambda _: {"id": "1", "reason": ""}) as url:
        assert_stopped(run(folder, words.format(url=url), limit, handler), handler, file)
    before, after = contents(stored), contents(folder)
    assert not [name for name, _ in before - after]
    assert not [name for name, new in after - before if len(new) == limit]
    assert handler == "SIG_DFL" or not list(folder.rglob(".tapsight-*"))
    assert ts.Pack(folder / "pack")


def test_a_run_that_cannot_write_on_keeps_its_steps(tmp_path, handler):
    words = "play --device sample:1@480x270,start=board --no-text --moves 20 --out run"
    assert_stopped(run(tmp_path, words, 100_000, handler), handler)
    kept = ts.Run(tmp_path / "run")
    assert kept.steps and not kept.passed and all(step.overlay().size == (480, 270) for step in kept.steps)


def test_a_recording_that_cannot_write_on_keeps_its_steps(tmp_path, handler):
    tap = "[it.frame(ts.SampleGame(size=(240, 240)).capture(), 0)] + [it.key('left', at) for at in range(1, 400)]"
    words = f"ts.Recording and (it := ts.Recording('run')) and {tap} and it.finish()"
    assert_stopped(run(tmp_path, words, 100_000, handler), handler, "trace.jsonl")
    kept = ts.Run(tmp_path / "run")
    assert len(kept.steps) > 100 and not kept.passed


def test_a_play_test_that_cannot_write_on_is_resumed(tmp_path, handler):
    game = PACK.parent / "playtest/lighthouse.py"
    (tmp_path / "round.yaml").write_text(
        f"game: {{device: {json.dumps(f'jsonl:{sys.executable} -S {game}')}}}\npersonas: {{hasty: }}\n"
        "player: {script: [talk: keeper, say: hello, move: east], prefer: [light, take, west, north, south]}\n"
    )
    assert_stopped(run(tmp_path, "playtest run round.yaml", 1000, handler), handler)
    resumed = run(tmp_path, "playtest resume round.yaml")
    assert resumed.returncode == 0 and run(tmp_path, "playtest verify round.yaml").returncode == 0, resumed.stderr


def test_a_picture_goes_through_a_link_and_into_a_pipe(stored, tmp_path):
    (tmp_path / "link.png").symlink_to("real.png")
    ts.Picture(stored / "shot.png").save(tmp_path / "link.png")
    piped = subprocess.run(["tapsight", "capture", "--device", GAME, "/dev/stdout"], capture_output=True, timeout=120)
    assert ts.Picture(tmp_path / "real.png").size == (480, 270) and b"\x89PNG" in piped.stdout
