"""A suite installs, resets and launches its build on each kind of device."""

import os
import sys
from pathlib import Path

import pytest
from rigs import android, browser, phone_drivers, until, x11

import tapsight as ts

# The stand-ins show a test card, so a case passes at its first look.
IDLE = "goal: Look.\nsuccess: {board: false}\n"


def suite(resets, mission=IDLE):
    Path("missions").mkdir(exist_ok=True)
    Path("pack.yaml").write_text("version: 1\n")
    Path("missions/look.yaml").write_text(mission)
    cases = "".join(f"  case-{at}: {{mission: look, reset: {reset}}}\n" for at, reset in enumerate(resets))
    Path("suite.yaml").write_text(f"version: 1\ntext: false\nretries: 0\ncases:\n{cases}")
    return ts.Suite(".")


@pytest.mark.adb
def test_android_gets_the_apk_and_is_erased(adb_server):
    Path("game.apk").write_bytes(apk := b"PK" + os.urandom(3_000_000))
    Path("broken.apk").write_bytes(b"<html>")
    with android.attached(phone := android.Phone()):
        phone.front = "com.example.bank"
        results = suite(["erase", "restart", "none"]).run(device="adb", app=android.GAME, install="game.apk")
        assert results and phone.apk == apk and phone.erased == 1, results.to_dict()
        orders = [call[:2] for call in phone.calls if call[0] in ("am", "pm")]
        assert orders == [["pm", "clear"], ["am", "start"], ["am", "force-stop"], ["am", "start"]]
        assert not any("com.example.bank" in call for call in phone.calls)
        assert results.build.startswith(f"{android.GAME} 1.4.0 (77) game.apk #")
        assert results.devices[0].startswith("Stand in, Android 15 (adb:")
        results = suite(["erase"]).run(device="adb", app=android.GAME, install="broken.apk")
        assert results.verdicts == {"case-0": "could_not_run"} and "NOT_APK" in results["case-0"]["reason"]
        assert "may not be installed" in suite(["erase"]).run(device="adb", app="com.example.no")["case-0"]["reason"]


@pytest.mark.parametrize("kind", ["Android", "iOS"])
def test_appium_installs_and_erases(kind):
    build = "https://builds.example.com/game.bin?signature=hunter2"
    with phone_drivers.running(driver := phone_drivers.Driver(kind)) as url:
        driver.source = "<hierarchy/>"
        results = suite(["erase", "restart"]).run(device=f"webdriver:{url}", app=phone_drivers.GAME, install=build)
    assert results and driver.changes == [("install", build), ("erase", phone_drivers.NOT_RUNNING)]
    assert not driver.live and "game.bin" in results.build and "hunter2" not in str(results.to_dict())


def test_a_browser_forgets_a_save_that_is_written_on_leaving():
    with browser.site() as (url, reports), browser.driver("chromedriver") as spec:
        options = {"device": spec, "capabilities": browser.capabilities("chromedriver", 1), "app": f"{url}/saves.html"}
        results = suite(["erase", "restart", "erase"]).run(**options)
        until(lambda: len(reports) == 3)
    assert results and [report["save"] for report in reports] == [None, "saved", None]
    assert "chrome" in results.devices[0]


def desktop_game(then):
    """A program that opens a window, and notes whether it found a save."""
    Path("game.sh").write_text(
        f'#!/bin/sh\nls "$HOME" | grep -c save >>{Path.cwd()}/found\ntouch "$HOME/save"\n{then}\n', encoding="utf-8"
    )
    Path("game.sh").chmod(0o755)
    return "game.sh"


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a game be given an empty home")
def test_a_desktop_game_gets_an_empty_home(monkeypatch, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/save").write_text("a person's")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    with x11.display() as display:
        results = suite(["erase", "restart", "erase"]).run(device=f"x11:{display.name}", app=desktop_game("exec xev"))
    assert results, results.to_dict()
    assert Path("found").read_text().split() == ["0", "1", "0"] and (tmp_path / "home/save").read_text() == "a person's"


def test_a_desktop_game_that_crashes_has_failed():
    game = desktop_game("(sleep 2; kill -SEGV $$) &\nexec xev")
    with x11.display() as display:
        results = suite(["erase"], "goal: Wait.\nsteps: [wait_for: {board: true}]\n").run(
            device=f"x11:{display.name}", app=game
        )
    assert results.verdicts == {"case-0": "failed"} and results["case-0"]["attempts"][0]["stop"] == "crashed"
