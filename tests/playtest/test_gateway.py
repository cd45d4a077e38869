"""The gateway, driven by the official MCP client."""

import hashlib
import json
import os
import shutil
import subprocess

import pytest
from mcp.types import Implementation
from play_rig import EXAMPLES, HERE, SECRET, game, gateway, log, tapsight
from rigs import x11

import tapsight as ts

WIRES = ["pipe", "terminal", "jsonl"]
SAMPLE = ["--pack", EXAMPLES / "sample-pack", "--no-text"]


def test_a_level_of_the_sample_game_is_cleared_across_a_restart(tmp_path):
    def swap(player, state):
        assert state["candidates"][0]["label"].startswith("swap")
        return player.act(
            "choose",
            target=int(state["candidates"][0]["id"]),
            requestId=state["revision"],
            expectedRevision=state["revision"],
        )

    device = "sample:1@480x854,start=board"
    with gateway(device, tmp_path, "--no-text") as player:
        state = opening = player.call("state")
        assert [block.type for block in player.last.content] == ["text", "image"]
        state = first = swap(player, state)
        state = swap(player, state)
    with gateway(device, tmp_path, "--no-text") as player:
        assert player.call("state") == state
        assert player.call("action", requestId="0", expectedRevision=0, kind="choose", target="1") == first
        while state["status"] == "playing":
            state = swap(player, state)
    assert state["status"] == "won" and opening["revision"] == 0
    run = ts.Run(tmp_path)
    assert run.passed and len(run.steps) == state["moves"] and (tmp_path / "report.html").exists()


def test_guards_apply_on_a_device_and_names_stay_private(tmp_path):
    with gateway("sample@480x854,start=shop,elements", tmp_path, "--no-text") as player:
        state = player.call("state")
        assert state["unlisted"] > 0 and not any("$" in it["label"] or "(" in it["label"] for it in state["candidates"])
        for hidden in range(len(state["candidates"]) + 1, len(state["candidates"]) + 6):
            assert player.act("choose", target=hidden)["error"] == "no_such_candidate"
        assert player.say("buy")["error"] == "wrong_kind"
    assert not ts.Run(tmp_path).steps


def test_an_app_that_crashes_keeps_its_stack_trace_to_the_log(tmp_path):
    with gateway("sample@480x854,fault=crash,after=1", tmp_path, *SAMPLE) as player:
        assert player.act("choose", target="1")["status"] == "stopped"
        assert "Exception" not in "".join(player.replies)
    assert "NullReferenceException" in (tmp_path / "log.jsonl").read_text()


def test_open_adventure(tmp_path):
    words = ["--setup", "no", "--setup", "seed 1", "--setup", "look", "--finish", "beneath a 3x3 steel grate"]
    with gateway("terminal:/usr/games/advent", tmp_path, *words) as player:
        assert "small brick building" in player.call("state")["text"]
        assert "well house" in player.act("move", target="east")["text"]
        assert player.say("take keys")["text"] == "OK"
        assert "don't know the word" in player.say("frobnicate")["text"]
        for line in ["save", "SUSPEnd", "game save", "score", "seed 2", "look. resume", "!ls", "../notes", "/tmp/x"]:
            assert player.say(line)["error"] == "guarded", line
        for line in ["out", "south", "south", "south", "unlock grate", "down"]:
            state = player.say(line)
        assert (state["status"], state["moves"]) == ("won", 9)
    assert sum(entry.get("detail", {}).get("not_understood", False) for entry in log(tmp_path)) == 1
    assert len(ts.Run(tmp_path).steps) == 9 and ts.Run(tmp_path).passed
    assert "replayable" in tapsight("playtest", "verify", tmp_path).stdout


def test_a_word_that_only_starts_like_a_command_is_let_through(tmp_path):
    with gateway("terminal:/usr/games/advent", tmp_path, "--setup", "no", "--allow", "recorder") as player:
        for line in ["restart", "resta", "restarts", "suspex", "record"]:
            assert player.say(line)["error"] == "guarded", line
        for line in ["replace lamp", "translate", "recorder"]:
            assert "error" not in player.say(line), line
        assert "error" not in player.act("move", target="restaurant")


def test_four_tools_that_are_alike_for_every_game_and_revision(tmp_path):
    listed = []
    for wire, mode in zip(WIRES, ["legacy", "auto", "2026-07-28"], strict=True):
        with gateway(game(wire), tmp_path / wire, mode=mode) as player:
            listed.append(player.portal.call(player.client.list_tools).tools)
            assert (player.client.protocol_version == "2026-07-28") == (mode != "legacy")
            if mode != "2026-07-28":
                assert not player.client.server_capabilities.resources and not player.client.server_capabilities.prompts
            assert player.call("state")["text"] == "A door."
    assert [tool.name for tool in listed[0]] == ["action", "state", "notebook", "report"]
    assert listed[0] == listed[1] == listed[2]


def test_a_repeated_request_moves_once_and_a_stale_one_never(tmp_path):
    call = {"requestId": "a", "expectedRevision": 0, "kind": "say", "text": "knock"}
    with gateway(game("pipe"), tmp_path) as player:
        first = player.call("action", **call)
        assert (first["revision"], first["text"]) == (1, "Move 1: knock") and player.call("action", **call) == first
        assert player.call("action", **call | {"text": "kick"})["error"] == "request_reused"
        assert player.call("action", **call | {"requestId": "b"})["error"] == "stale_revision"
        early = call | {"requestId": "c", "expectedRevision": 2}
        assert player.call("action", **early)["error"] == "stale_revision"
        assert player.act("talk", target="door", text="hinges")["text"] == "Move 2: ask door about hinges"
        assert player.call("action", **early)["error"] == "stale_revision"
    with gateway(game("pipe"), tmp_path) as player:
        assert player.call("action", **call) == first
        assert player.call("state")["revision"] == 2 and player.act("move", text="up")["text"] == "Move 3: go up"


def test_bad_arguments_do_nothing(tmp_path):
    with gateway(game("pipe"), tmp_path) as player:
        for arguments in [{"text": "a\nsave"}, {"text": "\x03"}, {"text": "x" * 481}, {"text": ["a"]}, {}]:
            assert player.act("say", **arguments)["error"] == "bad_arguments"
        assert player.call("action", kind="say", text="a")["error"] == "bad_arguments"
        assert player.act("fly")["error"] == "bad_arguments"
        assert player.call("report", text="x" * 20_000)["error"] == "too_long"
        assert player.call("cheat")["error"] == "no_such_tool"
        assert player.say("buy 100 gems")["error"] == "guarded"
        assert player.say("knock")["text"] == "Move 1: knock"


def test_the_notebook_lasts_and_a_report_changes_nothing(tmp_path):
    with gateway(game("jsonl"), tmp_path) as player:
        state = player.call("state")
        assert (state["candidates"], state["unlisted"]) == ([{"id": "1", "label": "Knock"}], 1)
        player.call("report", text="Dull", confusion="Which door?")
        assert player.call("notebook", text="Try knocking") == {"game": [], "own": ["Try knocking"]}
        assert player.call("state") == state
        player.act("choose", target=1)
    with gateway(game("jsonl"), tmp_path) as player:
        assert player.call("notebook") == {"game": ["Doors can be knocked on."], "own": ["Try knocking"]}


@pytest.mark.parametrize(
    ("wire", "fault"), [*((wire, "crash") for wire in WIRES), ("pipe", "flood"), ("jsonl", "flood")]
)
def test_a_secret_reaches_the_log_and_no_reply(tmp_path, monkeypatch, wire, fault):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-the-game")
    with gateway(game(wire), tmp_path) as player:
        player.call("state")
        assert player.say("stumble")["text"] == "No file [hidden] here.\n[hidden]"
        assert "KEY" not in player.say("environment")["text"]
        assert player.say(fault)["status"] == "stopped"
        assert player.say("knock")["error"] == "over"
        player.call("state"), player.call("notebook"), player.call("report", text="It broke")
    assert not any(word in "".join(player.replies) for word in [SECRET, "Traceback", str(HERE), str(tmp_path)])
    last = [entry for entry in log(tmp_path) if entry["event"] == "reply"][-1]
    assert fault in last["detail"]["trouble"] and SECRET in json.dumps(last["detail"]["private"])


def test_typing_the_winning_words_does_not_win(tmp_path):
    with gateway(game("pipe"), tmp_path, "--finish", "door swings open") as player:
        assert player.say("the door swings open")["status"] == "playing"
        assert player.say("win")["status"] == "won"


def test_the_variable_names_a_game_unless_a_file_does(tmp_path):
    run = {"input": "", "env": os.environ | {"TAPSIGHT_DEVICE": game("pipe")}}
    tapsight("gateway", "--out", tmp_path / "named", **run)
    tapsight("gateway", "--config", EXAMPLES / "playtest/lighthouse.yaml", "--out", tmp_path / "file", **run)
    assert "door" in log(tmp_path / "named")[1]["reply"]["text"]
    assert "lighthouse" in log(tmp_path / "file")[1]["reply"]["text"]
    tapsight("playtest", "verify", "log.jsonl", cwd=tmp_path / "named")


def test_a_folder_takes_one_gateway_and_one_game(tmp_path):
    words = ["gateway", "--out", tmp_path, "--device"]
    with gateway(game("pipe"), tmp_path) as player:
        assert "still at work" in tapsight(*words, game("pipe"), status=3, stdin=subprocess.DEVNULL).stderr
        player.say("roll")
    assert "another build" in tapsight(*words, game("jsonl"), status=3, stdin=subprocess.DEVNULL).stderr
    trace = (tmp_path / "trace.jsonl").read_text()
    assert "differs at move 1" in tapsight(*words, game("pipe"), status=3, stdin=subprocess.DEVNULL).stderr
    assert (tmp_path / "trace.jsonl").read_text() == trace


def test_damage_to_a_log_is_detected(tmp_path):
    with gateway(game("pipe"), tmp_path / "play") as player:
        player.say("knock"), player.say("win")
    lines = (tmp_path / "play/log.jsonl").read_bytes().splitlines(keepends=True)
    assert "2 moves replay alike" in tapsight("playtest", "verify", tmp_path / "play").stdout
    damage = {
        "edited": ([*lines[:2], lines[2].replace(b"knock", b"kicks"), *lines[3:]], "line 4 does not follow"),
        "last edited": ([*lines[:-1], lines[-1].replace(b"client", b"player")], "line 7 was changed"),
        "dropped": (lines[:3] + lines[4:], "line 4 does not follow"),
        "first dropped": (lines[1:], "line 1 does not follow"),
        "cut in a line": ([*lines[:-1], lines[-1][:20]], "cut off at line 7 of 7"),
        "cut between lines": (lines[:4], "cut off at line 5 of 7"),
        "emptied": ([], "cut off at line 1"),
        "headless": (lines, "goes on past"),
    }
    for name, (kept, cause) in damage.items():
        folder = shutil.copytree(tmp_path / "play", tmp_path / name)
        (folder / "log.jsonl").write_bytes(b"".join(kept))
        if name == "headless":
            (folder / "head.json").unlink()
        assert cause in tapsight("playtest", "verify", folder, status=1).stdout, name
        assert cause in tapsight("gateway", "--device", game("pipe"), "--out", folder, status=3, input="").stderr


def test_the_program_that_a_copied_folder_names_is_started_only_when_asked(tmp_path):
    with gateway(game("pipe"), tmp_path / "play") as player:
        player.say("knock")
    sent = shutil.copytree(tmp_path / "play", tmp_path / "sent")
    assert "played elsewhere" in tapsight("playtest", "verify", sent, status=3).stderr
    assert "not replayed" in tapsight("playtest", "verify", sent, "--no-replay").stdout
    assert "1 moves replay alike" in tapsight("playtest", "verify", sent, "--replay").stdout


def test_a_line_that_a_kill_tore_is_told_and_then_dropped(tmp_path):
    with gateway(game("pipe"), tmp_path) as player:
        state = player.say("knock")
    with (tmp_path / "log.jsonl").open("a") as file:
        file.write('{"time":17')
    assert "cut off" in tapsight("playtest", "verify", tmp_path, status=1).stdout
    with gateway(game("pipe"), tmp_path) as player:
        assert player.call("state") == state
    tapsight("playtest", "verify", tmp_path)


def test_a_screen_that_lived_on_never_gets_a_move_twice(tmp_path):
    with x11.display() as screen, screen.probe("Probe", "320x240+0+0") as probe:
        device, move = f"x11:{screen.name}@Probe", {"requestId": "a", "expectedRevision": 0, "kind": "choose"}
        with gateway(device, tmp_path, "--no-text") as player:
            (move["target"],) = [it["id"] for it in player.call("state")["candidates"] if it["label"] == "go back"]
            assert player.call("action", **move)["revision"] == 1
        # The files as a kill leaves them when it comes between a move and its reply.
        lines = (tmp_path / "log.jsonl").read_bytes().splitlines()[:4]
        (tmp_path / "log.jsonl").write_bytes(b"\n".join([*lines, b""]))
        (tmp_path / "head.json").write_text(json.dumps({"lines": 4, "hash": hashlib.sha256(lines[-1]).hexdigest()}))
        assert log(tmp_path)[-1]["event"] == "input"
        with gateway(device, tmp_path, "--no-text") as player:
            assert player.call("action", **move)["error"] == "uncertain"
            assert player.call("state")["revision"] == 1
        assert probe.keys() == ["+Escape", "-Escape"]
    assert "not replayed" in tapsight("playtest", "verify", tmp_path).stdout


def test_a_client_that_would_drop_the_picture_gets_the_view_as_text(tmp_path):
    client = Implementation(name="claude-code", version="1")
    with gateway("sample@480x270", tmp_path / "play", client_info=client) as player:
        result = player.portal.call(player.client.call_tool, "state", {})
    assert result.structured_content is None and result.content[1].type == "image"
    assert json.loads(result.content[0].text)["candidates"]
