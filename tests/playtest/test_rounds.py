"""Rounds, their records and their verdicts."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from play_rig import EXAMPLES, HERE, Project, game, log, tapsight
from rigs import x11

import tapsight as ts

ALONE = {"hasty": {}}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_scripted_round_passes_and_fails_on_a_dead_end(project):
    summary = project.json("run")
    assert summary["verdict"] == "PASS" and [it["persona"] for it in summary["plays"]] == [
        "thorough",
        "hasty",
        "careful",
    ]
    play = summary["plays"][0]
    assert (play["by_kind"], play["misses"]) == ({"choose": 4, "move": 1, "say": 1, "talk": 1}, ['say "hello"'])
    assert play["isolation"] == "verified" and len(ts.Run(project.round() / "hasty").steps) == 7
    assert [it["grade"] for it in project.json("record")["plays"]] == ["replayable"] * 3
    assert project.json("verify")["holds"]
    assert "recorded" in project.do("resume", status=3).stderr

    project.edit('KEY_LIES_IN = "shed"', 'KEY_LIES_IN = "sea"')
    project.commit()
    summary = project.json("run", status=1)
    assert [(it["verdict"], it["labels"].endswith("recorded")) for it in summary["history"]] == [
        ("PASS", True),
        ("FAIL", False),
    ]
    for play in summary["plays"]:
        assert play["reason"] == "gave up" and play["stalls"][-1]["to_the_end"]
        assert play["stalls"][-1]["place"] in ("yard", "tower")
    assert "Changed: files" in project.do("verify", "--round", "1", status=1).stdout


def test_each_refusal_of_record(project):
    def refusal(*words):
        stderr = project.do("record", *words, status=3).stderr
        assert not list(project.folder.glob("**/record.json"))
        return stderr

    project.set(personas={"hasty": {}, "careful": {}})
    project.do("run")
    project.edit("of tar", "of pitch")
    assert "another game than today's. Changed: files" in refusal()
    project.do("run")
    project.commit()
    assert "uncommitted changes: lighthouse.py" in refusal()
    project.do("run")
    project.set(criteria={"moves": 50})
    assert "other criteria than today's" in refusal()
    project.set(criteria={})

    careful, aside = project.round(3) / "careful", project.folder / "aside"
    careful.rename(aside)
    shutil.copytree(project.round(1) / "careful", careful)
    assert "hasty and careful started on different versions: commit, files" in refusal()
    shutil.copytree(project.round(3) / "hasty", careful, dirs_exist_ok=True)
    assert "another persona or round" in refusal()
    (careful / "log.jsonl").write_text("")
    assert "damaged" in refusal()
    shutil.copytree(aside, careful, dirs_exist_ok=True)

    project.do("record")
    assert "recorded already" in project.do("record", status=3).stderr
    record = project.round(3) / "record.json"
    record.write_text(record.read_text().replace("PASS", "FAIL"))
    assert "does not say what the logs do" in project.do("verify", status=1).stdout
    record.unlink()
    shutil.rmtree(project.folder / ".git")
    project.do("run", env=os.environ | {"GIT_CEILING_DIRECTORIES": str(project.folder.parent)})
    assert "no git repository" in refusal()


def test_a_screen_with_no_files_is_recorded_only_on_its_own_commit(project):
    with x11.display() as screen, screen.probe("Probe", "320x240+0+0"):
        device = {"device": f"x11:{screen.name}@Probe", "read_text": False}
        project.set(game=device, player={"prefer": "nap"}, personas=ALONE)
        project.do("run", status=1)
    project.commit()
    assert "another commit than today's" in project.do("record", status=3).stderr
    project.git("checkout", "-q", "HEAD~")
    assert project.json("record")["plays"][0]["grade"] == "recorded"


def test_a_game_that_is_finished_at_its_start_is_no_pass(project):
    project.set(personas=ALONE, game=project.settings["game"] | {"finish": {"text": "lighthouse"}})
    assert "finished before the first move" in project.do("run", status=3).stderr
    assert project.json("summary", status=3)["verdict"] == "INCOMPLETE"


def test_a_player_that_takes_over_is_named(project):
    own = project.settings["player"]
    project.set(personas=ALONE, player={"command": "false"})
    project.do("run", status=3)
    project.set(player=own)
    assert project.json("resume")["plays"][0]["player"] == "client false, then scripted"


def test_rounds_that_lie_among_the_games_files_are_no_change_and_hide_none(project):
    project.set(personas=ALONE, out=".", game=project.settings["game"] | {"files": "."})
    project.do("run")
    (project.folder / "level-2.txt").touch()
    assert "Changed: files" in project.do("record", status=3).stderr
    assert project.json("run")["build"]["uncommitted"] == ["level-2.txt"]
    (project.folder / "level-2.txt").unlink()
    project.do("record", "--round", "1")


def test_a_round_that_is_killed_mid_move_resumes_only_on_the_same_build(project):
    trap = project.folder / "trap"
    trap.with_suffix(".on").touch()
    script = [{"say": word} for word in ["knock", "hang", "knock", "win"]]
    project.set(game={"device": game("jsonl", trap), "files": "lighthouse.py"}, player={"script": script})
    with subprocess.Popen(["tapsight", "playtest", "run", project.config], stderr=subprocess.DEVNULL) as running:
        while len(hanging := list(project.folder.glob("trap.[0-9]*"))) < 3:
            assert running.poll() is None
            time.sleep(0.02)
        running.kill()
    assert log(project.round() / "hasty")[-1]["event"] == "input"
    assert {play["reason"] for play in project.json("summary", status=3)["plays"]} == {"it was killed"}
    trap.with_suffix(".on").unlink()

    project.edit("of tar", "of pitch")
    before = log(project.round() / "hasty")
    assert "another build" in project.do("resume", status=3).stderr and log(project.round() / "hasty") == before
    project.edit("of pitch", "of tar")
    assert project.json("resume")["verdict"] == "PASS"
    for persona in ["thorough", "hasty", "careful"]:
        texts = [entry["reply"]["text"] for entry in log(project.round() / persona) if entry["event"] == "reply"]
        assert texts == ["Move 1: knock", "Move 2: hang", "Move 3: knock", "The door swings open."]
        assert len(ts.Run(project.round() / persona).steps) == 4
    project.do("verify")
    for mark in hanging:
        stat = Path("/proc", mark.suffix[1:], "stat")
        assert not stat.exists() or ") Z" in stat.read_text()


def test_a_limit_is_incomplete_and_a_raised_one_lets_the_play_go_on(project):
    project.set(personas=ALONE, limits={"moves": 4})
    (play,) = project.json("run", status=3)["plays"]
    assert (play["verdict"], play["reason"]) == ("INCOMPLETE", "the limit of 4 moves was reached")
    project.set(limits={"moves": 7})
    assert project.json("resume")["plays"][0]["moves"] == 7


def test_a_game_that_hangs_or_dies_is_no_failure_and_one_that_rolls_dice_is_only_recorded(project):
    scripts = {"thorough": ["hang"], "hasty": ["crash"], "careful": ["roll", "win"]}
    personas = {name: {"player": {"script": [{"say": it} for it in words]}} for name, words in scripts.items()}
    project.set(game={"device": game("pipe"), "timeout": 3, "finish": {"text": "swings open"}}, personas=personas)
    summary = project.json("run", status=3)
    assert [play["verdict"] for play in summary["plays"]] == ["INCOMPLETE", "INCOMPLETE", "PASS"]
    assert "hung" in summary["plays"][0]["reason"] and "crashed" in summary["plays"][1]["reason"]
    assert "differs at move 1" in project.do("verify", status=1).stdout
    assert [play["grade"] for play in project.json("record")["plays"]] == ["incomplete", "incomplete", "recorded"]
    project.do("verify")


def test_only_the_criteria_decide_and_hints_do_not_count(project):
    project.set(personas={"hasty": {}, "idle": {"manner": "You nap.", "player": {"prefer": "nap"}}})
    assert project.json("run", status=1)["verdict"] == "FAIL"
    project.set(criteria={"finishers": 1})
    plain = project.json("run")
    project.set(criteria={"finishers": 1, "not_understood": 0})
    play = project.json("run", status=1)["plays"][0]
    assert (play["reason"], play["moves"]) == ("more than 0 moves not understood", 2)
    project.set(criteria={"finishers": 1}, hints=["Look in the shed."])
    hinted = project.json("run", status=3)
    assert hinted["hinted"] and "does not count" in hinted["history"][-1]["labels"]
    assert "Look in the shed." in log(project.round(4) / "hasty")[0]["prompt"]
    before, after = plain["build"]["fingerprints"], hinted["build"]["fingerprints"]
    assert {name for name in before if before[name] != after[name]} == {"prompts", "hints"}


def test_any_mcp_client_plays_from_an_empty_folder_and_the_wheel_starts_its_own_players(project):
    other = {"command": f"{sys.executable} {HERE / 'client.py'} {{mcp_config}} {{prompt}}", "env": "CLIENT_KEY"}
    project.set(personas={"hasty": {"player": other}, "careful": {}})
    env = os.environ | {"CLIENT_KEY": "sk-client-0001", "OTHER_KEY": "sk-other-0002"}
    done = subprocess.run(
        [sys.executable, "-m", "tapsight", "playtest", "run", project.config, "--json"], env=env, capture_output=True
    )
    assert done.returncode == 0, done
    theirs, ours = json.loads(done.stdout)["plays"]
    assert (theirs["isolation"], ours["isolation"]) == (
        "not verified: the client may have tools of its own",
        "verified",
    )
    seen = json.loads((project.round() / "hasty/player.log").read_text().splitlines()[0])
    assert seen["files"] == [] and "You are hasty" in seen["prompt"] and str(project.folder) not in json.dumps(seen)
    assert seen["env"]["CLIENT_KEY"] == "[key]" and not {"OTHER_KEY", "PYTHONPATH"} & set(seen["env"])
    assert not any(b"sk-client" in path.read_bytes() for path in project.round().rglob("*") if path.is_file())
    page = (project.round() / "summary.html").read_text()
    assert "&lt;b&gt;Light" in page and "./hasty/report.html" in page


def test_a_model_gets_its_own_key_alone_and_answers_the_closing_questions(project):
    moves = iter(["nonsense", {"id": "move", "text": "east", "note": "A shed"}, *({"id": it} for it in "2112")])
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            asked.append((self.headers["Authorization"], body))
            content = json.dumps({"answer": "The key"} if "The play is over." in body else next(moves))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        project.set(personas=ALONE, player={"model_url": f"http://127.0.0.1:{server.server_port}/v1"})
        env = os.environ | {"TAPSIGHT_MODEL_KEY": "sk-own-server", "OPENAI_API_KEY": "sk-elsewhere"}
        (play,) = project.json("run", env=env)["plays"]
        server.shutdown()
    assert [answer for _, answer in play["answers"]] == ["The key"] * 3 and play["isolation"] == "verified"
    assert {key for key, _ in asked} == {"Bearer sk-own-server"} and "A shed" in asked[2][1]
    assert not any("key_lies_in" in body for _, body in asked)
    (variables,) = [entry["variables"] for entry in log(project.round() / "hasty") if entry["event"] == "isolation"]
    assert [name for name in variables if "KEY" in name] == ["TAPSIGHT_MODEL_KEY"]
    (play,) = project.json("run", status=3)["plays"]
    assert play["verdict"] == "INCOMPLETE" and "is the server running" in play["reason"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"persnas": {}}, "Did you mean `personas`"),
        ({"player": {}}, "a `player` is one of"),
        ({"personas": {"../up": {"manner": "Sly"}}}, "cannot name a persona's folder"),
        ({"personas": {"bold": {}}}, "needs a `manner`"),
        ({"criteria": {"finishers": 4}}, "from 1 to 3"),
        ({"game": {"device": "pipe:no-such-game"}}, "cannot find the game's program"),
        ({"game": {"device": "sample", "files": "gone"}}, "gone"),
        ({"game": {"device": "sample", "finish": {"screen": "won"}}}, "the pack does not have"),
        ({"game": {"device": "sample", "finish": {"ask": {"whole": "Won?", "detail": "Sure?"}}}}, "takes no `ask`"),
        ({"version": 2}, "version 2"),
    ],
)
def test_a_bad_configuration_starts_nothing(project, settings, cause):
    project.set(**settings)
    assert cause in project.do("run", status=2).stderr and not project.round().exists()


def test_a_round_of_version_1_still_opens(tmp_path):
    folder = shutil.copytree(HERE / "round-v1", tmp_path / "0001")
    assert "lines hold" in tapsight("playtest", "verify", folder, "--no-replay").stdout
    assert "Round 0001 PASS" in tapsight("playtest", "summary", folder).stdout


def test_a_round_on_a_device_finishes_by_the_packs_screen(project):
    device = {"device": "sample@480x854,start=lost", "pack": str(EXAMPLES / "sample-pack"), "read_text": False}
    project.set(game=device | {"finish": {"screen": ["level", "tutorial"]}}, player={"prefer": "retry"}, personas=ALONE)
    assert project.json("run")["plays"][0]["by_kind"] == {"choose": 1}
    assert project.json("record")["plays"][0]["grade"] == "replayable"


@pytest.mark.real_model
def test_three_personas_play_against_a_real_model(project):
    player = {"model_url": os.environ["TEST_MODEL_URL"], "model_timeout": 300}
    project.set(player=player, criteria={"moves": 0}, limits={"closing": 600}, questions=["Was it fun?"])
    done = subprocess.run(["tapsight", "playtest", "run", project.config, "--json"], capture_output=True, text=True)
    summary = json.loads(done.stdout)
    assert (summary["verdict"], done.returncode) == ("FAIL", 1)
    for play in summary["plays"]:
        assert (play["moves"], len(play["answers"]), play["isolation"]) == (1, 1, "verified"), play
