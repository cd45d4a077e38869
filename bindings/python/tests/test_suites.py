"""`tapsight test` and `report --merge`, on the sample game."""

import json
import os
import pickle
import shutil
import signal
import socket
import subprocess
import time
from datetime import datetime, timezone
from pathlib import Path

import pytest
from junitparser import Error, Failure, JUnitXml, Skipped
from rigs import tapsight

import tapsight as ts

PACK = Path(__file__).parents[3] / "examples/sample-pack"
STORED = Path(__file__).parent / "stored"
HEAD = f"version: 1\nname: Nightly\npack: {PACK}\ndevice: sample@640x360\ntext: false\nreset: erase\n"
FOUR = """cases:
  passing: {workflow: smoke}
  failing: {mission: reach-map, launch: "sample,fault=stay-away,after=0", retries: 0}
  flaky: {workflow: smoke, launch: "sample,fault=crash,after=1"}
  impossible <&> "ケース": {mission: visit-shop, setup: reach-map, requires: {template: level-3}, retries: 0}
"""
IMPOSSIBLE = 'impossible <&> "ケース"'
EXPECTED = {"passing": "passed", "failing": "failed", "flaky": "flaky", IMPOSSIBLE: "could_not_run"}
QUICK = "cases:\n  a: {mission: reach-map}\n  b: {mission: reach-map}\n"


def suite(folder, text, head=HEAD):
    (folder / "suite.yaml").write_text(head + text, encoding="utf-8")
    return folder / "suite.yaml"


def junit(folder):
    """Each case's result as a real parser sees it."""
    [cases] = JUnitXml.fromfile(str(folder / "junit.xml"))
    assert cases.tests == len(list(cases))
    return {case.name: [type(result) for result in case.result] for case in cases}


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TAPSIGHT_DEVICE", raising=False)


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    """A suite with a case of each kind, run whole and as two shards."""
    folder = tmp_path_factory.mktemp("four")
    path = suite(folder, FOUR)
    runs = {"whole": [], "shards/1": ["--shard", "1/2"], "shards/2": ["--shard", "2/2"]}
    statuses = [tapsight("test", path, "--out", folder / out, *more).returncode for out, more in runs.items()]
    assert statuses == [1, 0, 1]
    return folder


def test_the_sample_suite_passes(tmp_path):
    run = tapsight("test", PACK / "suite.yaml", "--device", "sample@640x360", "--json")
    assert run.returncode == 0, run.stderr
    assert {case["verdict"] for case in json.loads(run.stdout)["cases"]} == {"passed"}
    assert set(map(tuple, junit(tmp_path / "tapsight-runs/0001").values())) == {()}


def test_each_kind_of_case_is_reported_as_such(four):
    results = ts.SuiteResults(four / "whole")
    assert results.verdicts == EXPECTED and not results and pickle.loads(pickle.dumps(results)).verdicts == EXPECTED
    assert junit(four / "whole") == {"passing": [], "failing": [Failure], "flaky": [], IMPOSSIBLE: [Error]}
    [cases] = JUnitXml.fromfile(str(results.junit))
    assert (cases.failures, cases.errors) == (1, 1)
    assert [case.name for case in cases if case._elem.find("flakyFailure") is not None] == ["flaky"]
    started = datetime.fromtimestamp(results.to_dict()["started"], timezone.utc)
    assert cases.timestamp == started.strftime("%Y-%m-%dT%H:%M:%S")
    facts = {fact.name: fact.value for fact in cases.properties()}
    assert facts["build"] == f"sample {ts.__version__}" and "sample:0@640x360" in facts["device"]
    assert [attempt["stop"] for attempt in results["flaky"]["attempts"]] == ["crashed", "done"]
    assert "level-3" in results[IMPOSSIBLE]["reason"]


def test_the_index_leads_to_every_report(four):
    results = ts.SuiteResults(four / "whole")
    page = results.index.read_text(encoding="utf-8")
    assert "<&>" not in page and results.build in page and results.devices[0] in page
    for attempt in (attempt for name in EXPECTED for attempt in results[name]["attempts"]):
        assert f'href="{attempt["reports"][0]}"' in page and (results.folder / attempt["reports"][0]).is_file()
        assert (results.folder / attempt["picture"]).is_file()


def test_merged_shards_are_the_whole_suite(four, tmp_path):
    run = tapsight("report", "--merge", four / "shards/2", four / "shards/1", "--out", "merged")
    merged, whole = ts.SuiteResults("merged"), ts.SuiteResults(four / "whole")
    assert run.returncode == 1 and list(merged.verdicts.items()) == list(whole.verdicts.items())
    assert junit(tmp_path / "merged") == junit(four / "whole") and merged.build == whole.build
    assert [merged[name]["reason"] for name in EXPECTED] == [whole[name]["reason"] for name in EXPECTED]
    assert files(merged.folder) == files(whole.folder)
    assert ts.merge_shards([four / "shards"]).verdicts == EXPECTED


def test_a_missing_shard_is_no_pass(four):
    run = tapsight("report", "--merge", four / "shards/1", "--out", "merged")
    assert run.returncode == 3 and "shard 2/2 is missing" in run.stderr
    assert junit(Path("merged")) == {"passing": [], "failing": [Error], "flaky": [], IMPOSSIBLE: [Error]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"shard": "1/2"}, "both shard 1/2"),
        ({"shard": "2/3"}, "is shard 2/3"),
        ({"suite": "Weekly"}, "Weekly"),
        ({"fingerprint": "0"}, "another version of the suite"),
        ({"build": "yesterday's"}, "yesterday's"),
        ({"version": 2}, "version 2"),
        ({"cases": [{"name": "failing", "attempts": [{"folder": "attempts/../.."}]}]}, "outside"),
    ],
)
def test_a_doubled_or_foreign_shard_is_refused(four, tmp_path, change, cause):
    (tmp_path / "odd").mkdir()
    record = json.loads((four / "shards/2/suite.json").read_bytes())
    (tmp_path / "odd/suite.json").write_text(json.dumps(record | change))
    run = tapsight("report", "--merge", four / "shards/1", "odd", "--out", "merged")
    assert run.returncode == 2 and cause in run.stderr and not (tmp_path / "merged").exists()


@pytest.mark.parametrize(
    "picture", ["pack/templates/play.png", "script/change-name.pictures/tap-gear.png", "icons/a.png"]
)
def test_shards_that_differ_in_one_picture_are_not_merged(tmp_path, picture):
    shutil.copytree(PACK, "pack")
    shutil.copytree(STORED / "script-v1", "script")
    Path("icons").mkdir()
    shutil.copy(PACK / "templates/play.png", "icons/a.png")
    Path("master.csv").write_text("name,price\nKey,7\n")
    Path("audit.yaml").write_text("master: master.csv\nicons: icons\n")
    cases = "cases:\n  a: {replay: script/change-name.yaml}\n  b: {audit: audit.yaml}\n"
    path = suite(tmp_path, cases, HEAD.replace(str(PACK), "pack"))
    # These shards get no case, so nothing is played.
    ts.Suite(path).run(shard="3/4", out="shards/3")
    shutil.copy(PACK / "templates/settings.png", picture)
    ts.Suite(path).run(shard="4/4", out="shards/4")
    with pytest.raises(ts.InputError, match="another version of the suite"):
        ts.merge_shards(["shards"])


def test_a_case_that_may_buy_is_tried_again_only_on_its_own_word(tmp_path):
    case = "{mission: reach-map, before: exit 1"
    cases = f"  free: {case}}}\n  buys: {case}, allow: purchase}}\n  twice: {case}, allow: purchase, retries: 1}}\n"
    results = ts.Suite(suite(tmp_path, "cases:\n" + cases)).run(retries=2)
    assert [len(results[name]["attempts"]) for name in results.verdicts] == [3, 1, 2]


def test_the_cap_spares_evidence_and_what_is_not_ours(four, tmp_path):
    shutil.copytree(four / "whole", out := tmp_path / "out")
    passed = Path(ts.SuiteResults(out)["passing"]["attempts"][0]["folder"])
    (out / passed / "frames/mine.jpg").write_text("a person's")
    (out / "notes.txt").write_text("a person's")
    evidence = {path for path in files(out) if path.parts[0] == "attempts" and not path.is_relative_to(passed)}
    results = ts.Suite(suite(tmp_path, QUICK)).run(out=out, max_disk_mb=0)
    earlier = out / "earlier/0001"
    assert {path for path in files(earlier) if path.parts[0] == "attempts"} == evidence | {passed / "frames/mine.jpg"}
    assert (out / "notes.txt").exists() and ts.SuiteResults(earlier).verdicts == EXPECTED
    assert results and results["a"]["attempts"][0]["pruned"] and not files(out / "attempts")
    assert "never deleted" in results.notes[0] and str(passed) not in (earlier / "index.html").read_text("utf-8")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_suite_keeps_what_it_finished(tmp_path, ending):
    path = suite(tmp_path, "cases:\n  reach-map:\n  long: {moves: 100000, before: touch begun}\n  smoke:\n")
    with subprocess.Popen(["tapsight", "test", path, "--out", "out"], stdout=subprocess.DEVNULL) as child:
        try:
            while not (tmp_path / "out/attempts/002-long/1/trace.jsonl").exists():
                assert child.poll() is None
                time.sleep(0.02)
            with pytest.raises(ts.OutputError, match="still writing"):
                ts.Suite(path).run(out="out")
        finally:
            child.send_signal(ending)
    assert child.returncode == (3 if ending == signal.SIGINT else -ending) and (tmp_path / "begun").exists()
    results = ts.SuiteResults("out")
    assert results.verdicts == {"reach-map": "passed", "long": "unfinished", "smoke": "unfinished"}
    assert junit(results.folder) == {"reach-map": [], "long": [Error], "smoke": [Error]}
    assert (results.folder / results["long"]["attempts"][0]["reports"][0]).exists()


def test_resets_decide_what_a_case_finds(tmp_path):
    cases = """cases:
      clear: {setup: reach-map, mission: clear-level-1}
      stays: {reset: none, requires: {screen: map, template: level-2}, mission: reach-map}
      keeps: {reset: restart, setup: reach-map, requires: {template: level-2}, mission: reach-map}
      loses: {setup: reach-map, requires: {template: level-1}, mission: reach-map}
      broken: {before: exit 7, mission: reach-map}
      wordy: {goal: Turn the music off}
      later: {skip: not built yet, mission: reach-map}
    """
    seen = []
    results = ts.Suite(suite(tmp_path, cases)).run(retries=0, on_case=seen.append, build="rc1")
    assert [case["verdict"] for case in seen] == ["passed"] * 4 + ["could_not_run"] * 2 + ["skipped"]
    assert "7" in results["broken"]["reason"] and "model" in results["wordy"]["reason"] and results.build == "rc1"
    assert junit(results.folder)["later"] == [Skipped]


@pytest.fixture
def dead_device():
    """A port of our own that takes no connection."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield f"webdriver:http://me:hunter2@127.0.0.1:{port.getsockname()[1]}"


def test_no_app_is_reset_unless_it_is_named(tmp_path, dead_device):
    with pytest.raises(ts.InputError, match="resets the app"):
        ts.Suite(suite(tmp_path, QUICK)).run(device=dead_device)


def test_a_device_that_is_not_there_is_reported(tmp_path, dead_device):
    run = tapsight("test", suite(tmp_path, QUICK), "--device", dead_device, "--app", "game", "--out", "o")
    assert run.returncode == 3 and junit(tmp_path / "o") == {"a": [Error], "b": [Error]}
    assert not any(b"hunter2" in (tmp_path / "o" / path).read_bytes() for path in files(tmp_path / "o"))


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        ("cases:\n  a: {mission: reach-mop}\n", [], "suite.yaml:8: there is no mission `reach-mop`. Did you mean"),
        ("cases:\n  smoke: {requires: {screen: mop}}\n", [], "suite.yaml:8: there is no screen `mop`"),
        ("cases:\n  smoke: {retrys: 2}\n", [], "Did you mean `retries`"),
        ("cases:\n  smoke:\n  smoke:\n", [], "already given on line 8"),
        ("cases:\n  a: {mission: reach-map, workflow: smoke}\n", [], "takes one of"),
        ("", [], "needs `cases`"),
        (QUICK, ["--case", "c"], 'no case "c"'),
        (QUICK, ["--shard", "0/2"], "I from 1 to N"),
        (QUICK, ["--device", "sample,colour"], "not one of the options"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(tmp_path, text, more, cause):
    run = tapsight("test", suite(tmp_path, text), *more)
    assert run.returncode == 2 and cause in run.stderr and os.listdir(tmp_path) == ["suite.yaml"]


def test_replays_audits_and_scripts_are_cases(tmp_path):
    run = ts.play("sample@640x360", pack=PACK, workflow="smoke", text=False, out="recorded")
    ts.make_script(run, "smoke.yaml")
    rows = [it["text"].split() for it in ts.connect("sample,start=items,rows=3,elements").elements()[2:]]
    master = "id,name,count\n" + "".join(f"{row[0]},{' '.join(row[1:-1])},{row[-1][1:]}\n" for row in rows)
    for name, text in {"right": master, "wrong": master + "4,Unsold Hat,1\n"}.items():
        (tmp_path / f"{name}.csv").write_text(text)
        (tmp_path / f"{name}.yaml").write_text(f"master: {name}.csv\n")
    (tmp_path / "play.luau").write_text('click_at("play")\nwait_for("level-1")\n')
    (tmp_path / "no.luau").write_text("return false\n")
    cases = """cases:
      replay: {replay: smoke.yaml}
      lost replay: {replay: smoke.yaml, launch: "sample,start=settings"}
      audit: {audit: right.yaml, launch: "sample,start=items,rows=3"}
      wrong audit: {audit: wrong.yaml, launch: "sample,start=items,rows=3"}
      script: {script: play.luau}
      false script: {script: no.luau}
    """
    results = ts.Suite(suite(tmp_path, cases)).run(retries=0)
    assert list(results.verdicts.values()) == ["passed", "failed"] * 3, results.to_dict()
    assert "Unsold Hat" in (results.folder / results["wrong audit"]["attempts"][0]["reports"][0]).read_text("utf-8")

    def fingerprint(folder):
        return ts.Suite(folder).fingerprint

    for name, change in {"no.luau": "-- x\n", "wrong.csv": "5,Cap,2\n", "smoke.yaml": "\nwait: 9\n"}.items():
        before = fingerprint(tmp_path)
        (tmp_path / name).write_text((tmp_path / name).read_text() + change)
        assert fingerprint(tmp_path) != before, name
    copy = shutil.copytree(tmp_path, tmp_path / "copy", ignore=shutil.ignore_patterns("tapsight-runs", "recorded"))
    for path in (path for path in copy.iterdir() if path.is_file()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert fingerprint(copy) == fingerprint(tmp_path)
    (tmp_path / "no.luau").write_text("return (")
    with pytest.raises(ts.InputError, match="false script.*no.luau:1"):
        ts.Suite(tmp_path)


def test_a_large_suite_is_not_rewritten_for_each_case_and_ends_whole(tmp_path, dead_device):
    names, written = [f"case-{number}" for number in range(500)], set()
    path = suite(tmp_path, "cases:\n" + "".join(f"  {name}: {{workflow: smoke}}\n" for name in names))
    results = ts.Suite(path).run(
        device=dead_device, app="game", out="o", on_case=lambda _: written.add(os.stat("o/suite.json").st_mtime_ns)
    )
    assert len(written) < len(names) / 2
    assert results.verdicts == ts.SuiteResults("o").verdicts == dict.fromkeys(names, "could_not_run")
    assert "before this case began" not in results.junit.read_text("utf-8")


def test_a_model_that_is_not_there_is_no_fault_of_the_game(tmp_path, dead_device):
    url = "http://" + dead_device.rpartition("@")[2]
    run = tapsight("test", suite(tmp_path, "cases:\n  reach-map:\n"), "--model-url", url, "--ask=always", "--retries=0")
    assert run.returncode == 3, run.stdout


def test_a_case_that_runs_too_long_has_failed(tmp_path):
    results = ts.Suite(suite(tmp_path, "cases:\n  long: {moves: 100000, seconds: 1, retries: 0}\n")).run()
    assert results.verdicts == {"long": "failed"} and "limit of 1 seconds" in results["long"]["reason"]


def test_a_suite_must_say_whether_saves_are_erased(tmp_path):
    with pytest.raises(ts.InputError, match="reset: erase"):
        ts.Suite(suite(tmp_path, QUICK, HEAD.replace("reset: erase\n", "")))


def test_results_of_version_1_still_open(tmp_path):
    shutil.copy(STORED / "suite-v1.json", tmp_path / "suite.json")
    assert tapsight("report", tmp_path).returncode == 0 and ts.SuiteResults(tmp_path).verdicts == EXPECTED
    assert junit(tmp_path)["failing"] == [Failure]
