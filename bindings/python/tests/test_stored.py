"""Files of version 1 open for ever, and those of a later version are refused by that alone.

The samples are never made again. Those that are not opened here are opened by their feature's own tests.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from missing_skill import chat

import tapsight as ts

ROOT = Path(__file__).parents[3]
STORED = Path(__file__).parent / "stored"
GAME = "sample@360x640"
# The sample's folder, its file that gets a later version, and a command that reads it.
FORMATS = {
    "pack": (STORED / "pack-v1", "pack.yaml", "pack check ."),
    "suite": (STORED / "pack-v1", "suite.yaml", "test ."),
    "lesson": (STORED / "taught-v1", "boards/board-7f511a8b.yaml", "pack check ."),
    "case": (STORED / "taught-v1", "cases/level.yaml", "pack test ."),
    "map": (STORED / "map-v1", "map.yaml", "pack check ."),
    "script": (STORED / "script-v1", "change-name.yaml", f"replay change-name.yaml --device {GAME}"),
    "screen": (STORED / "script-v1", "change-name.pictures/title.json", f"replay change-name.yaml --device {GAME}"),
    "recording": (STORED / "recording-v1", "trace.jsonl", "script . -o new.yaml --no-text"),
    "inputs": (ROOT / "core/runs/tests/it/run-v1", "inputs.jsonl", "trace . --decide-again"),
    "proposal": (
        STORED,
        "memory-v1/proposals/fa9eab1d.json",
        "learn --accept fa9eab1d --pack pack-v1 --memory memory-v1",
    ),
    "audit": (STORED / "audit-v1", "audit.yaml", "audit audit.yaml"),
    "play-test": (ROOT / "examples/playtest", "lighthouse.yaml", "playtest run lighthouse.yaml"),
    "round": (ROOT / "tests/playtest/round-v1", "round.json", "playtest summary ."),
    "record": (ROOT / "tests/playtest/round-v1", "record.json", "playtest summary ."),
    "log": (ROOT / "tests/playtest/round-v1", "hasty/log.jsonl", "playtest verify . --no-replay"),
}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_later_version_is_named_whatever_else_it_holds(kind):
    sample, name, words = FORMATS[kind]
    file = shutil.copytree(sample, Path("copy")) / name
    later = "version: 2\nfuture: yes" if file.suffix == ".yaml" else '"version":2,"future":true'
    file.write_text(re.sub(r'"?version"?: ?1', later, file.read_text("utf-8"), count=1), "utf-8")
    done = subprocess.run(["tapsight", *words.split()], cwd="copy", capture_output=True, text=True, timeout=60)
    said = done.stdout + done.stderr
    assert done.returncode and re.search(rf"{file.name}.*version( is)? 2, and this release reads", said), said
    assert "future" not in said


def test_a_pack_with_its_suite_and_its_skill():
    pack = STORED / "pack-v1"
    assert ts.Suite(pack).run().verdicts == {"smoke": "passed", "later": "skipped"}
    assert "padlock" in ts.Pack(pack).skills("map")["screens/map"]
    game = ts.SampleGame(1, start="meadow", size=(640, 360))
    assert ts.roam(game, pack=pack, tasks=["Open the bag"]).passed and game.truth().screen == "inventory"


def test_a_recording_becomes_a_script_that_replays():
    assert ts.make_script(STORED / "recording-v1", "script.yaml", text=False)["steps"] == 2
    game = ts.SampleGame(1, size=(240, 426))
    assert ts.replay("script.yaml", game, text=False).passed and game.truth().screen == "settings"


def test_an_audit():
    assert [row["name"] for row in ts.audit(file=STORED / "audit-v1/audit.yaml", save=False).different] == ["Bow"]


def test_a_comparison_keeps_its_keys():
    """Nothing of ours reads one again, but a user's programs do."""

    def keys(value, path=""):
        if isinstance(value, list):
            return {key for item in value for key in keys(item, path)}
        inner = value.items() if isinstance(value, dict) else []
        return {path, *(key for name, item in inner for key in keys(item, f"{path}.{name}"))}

    ts.SampleGame(1, start="board", size=(480, 270)).capture().save("board.png")
    with chat(lambda _: {"id": "1", "reason": ""}) as url:
        ts.compare(["board.png"], [url], repeats=1, out="out")
    old, new = (json.loads(path.read_text()) for path in (STORED / "compare-v1.json", Path("out/compare.json")))
    assert new["version"] == 1 and keys(old) <= keys(new)
