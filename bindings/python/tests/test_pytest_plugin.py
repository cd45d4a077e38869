"""The `game` fixture, in a pytest of its own."""

import os
import socket
import subprocess
import sys
from pathlib import Path

from junitparser import Error, Failure, JUnitXml

import tapsight as ts

PACK = Path(__file__).parents[3] / "examples/sample-pack"
TESTS = f"""
import pytest
import tapsight as ts

def test_passes(game):
    game.tap("Play")
    game.assert_exists("Shop")

def test_fails(game):
    game.tap("Play")
    game.type("hunter2")
    ts.play(game, pack={str(PACK)!r}, mission="visit-shop", text=False)
    game.assert_not_exists("Shop", timeout=0.2)

@pytest.mark.tapsight(reset="none")
def test_goes_on(game):
    game.assert_exists("Shop")

@pytest.mark.tapsight(app="sample,start=settings")
def test_closes(game):
    game.back()
    game.close()

def test_starts_afresh(game):
    game.tap("Play")
    game.wait_for("level-1")
"""


def run_pytest(folder, *options):
    (folder / "test_game.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "tapsight.pytest_plugin", "--junitxml=junit.xml", *options]
    env = {name: value for name, value in os.environ.items() if name not in ("TAPSIGHT_DEVICE", "TAPSIGHT_RUNS")}
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    run = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    [cases] = JUnitXml.fromfile(str(folder / "junit.xml"))
    return run.stdout, {case.name: case for case in cases}


def test_a_failure_gets_a_report_and_a_pass_leaves_nothing(tmp_path):
    said, cases = run_pytest(tmp_path, "--tapsight-device", "sample@640x360,elements", f"--tapsight-pack={PACK}")
    assert {name: [type(it) for it in case.result] for name, case in cases.items() if case.result} == {
        "test_fails": [Failure]
    }, said
    [folder] = (tmp_path / "tapsight-runs").iterdir()
    reports = [it.get("value") for it in cases["test_fails"]._elem.iter("property")]
    assert reports == [str(folder / "report.html"), str(folder / "0001/report.html")]
    assert f"Report: {reports[0]}" in said and reports[0] in cases["test_fails"].result[0].text
    run = ts.Run(folder)
    assert not run.passed and "still on the screen" in run.reason and len(run.steps) == 2
    assert "hunter2" not in (folder / "trace.jsonl").read_text() and ts.Run(folder / "0001").passed


def test_no_device_is_an_error_and_not_a_skip(tmp_path):
    said, cases = run_pytest(tmp_path, "-k", "passes")
    assert [type(it) for it in cases["test_passes"].result] == [Error] and "--tapsight-device" in said


def test_a_device_that_is_not_there_is_an_error_that_keeps_its_password(tmp_path):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        device = f"webdriver:http://me:swordfish@127.0.0.1:{dead.getsockname()[1]}"
        said, cases = run_pytest(tmp_path, "-k", "passes", "--tapsight-device", device)
    assert [type(it) for it in cases["test_passes"].result] == [Error] and "DeviceError" in said
    assert "swordfish" not in said + (tmp_path / "junit.xml").read_text("utf-8")
