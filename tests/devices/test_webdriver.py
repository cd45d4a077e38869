"""Real Chromium through chromedriver and Appium, and stand-ins for the drivers of phones."""

import base64
import json
import subprocess
import sys

import pytest
from rigs import browser, free_port, tapsight, until
from rigs.phone_drivers import GAME, Driver, Refusal, running

import tapsight as ts

SLOW = pytest.mark.slow
SERVERS = [(name, ratio) for name in ("chromedriver", "appium") for ratio in (1, 1.25, 3)]


@pytest.mark.parametrize("name, ratio", [pytest.param(*it, marks=[] if it == SERVERS[1] else [SLOW]) for it in SERVERS])
def test_a_canvas_game_is_played(name, ratio, request):
    moves = 10 if request.node.get_closest_marker("slow") else 2
    with (
        browser.site() as (url, reports),
        browser.driver(name) as spec,
        ts.connect(spec, browser.capabilities(name, ratio)) as game,
    ):
        game.launch(f"{url}/gems.html?menu")
        shown = {it["text"]: it["tappable"] for it in game.elements()}
        assert shown == {"How to play": False, "Code": True, "Shop": False, "Play": True}
        game.tap("Play")
        run = ts.play(game, moves=moves, save=False)
        assert run.passed and reports == [{"legal": True}] * moves
        assert game.app_state() == ("foreground", None)


@pytest.mark.parametrize("kind", ["agent", "iOS", "Android"])
def test_a_phone_app_is_run_with_no_idle_waits(kind):
    with running(driver := Driver(kind)) as url:
        with ts.connect(f"webdriver:{url}/", {"appium:udid": "1"}) as game:
            assert driver.wanted == {"alwaysMatch": {"appium:udid": "1", "appium:newCommandTimeout": 1800}}
            assert driver.settings["waitForIdleTimeout"] == 0 and not any(driver.settings.values())
            game.launch(GAME)
            assert game.app_state() == ("foreground", None)
            driver.app_state = 1
            assert game.app_state()[0] == "crashed"
            game.stop()
        assert not driver.live


def test_the_page_source_of_ios_is_in_frame_pixels():
    driver = Driver("agent", scale=3)
    driver.source = """<?xml version="1.0" encoding="UTF-8"?>
        <XCUIElementTypeApplication name="Gems" label="Gems" x="0" y="0" width="200" height="400">
        <XCUIElementTypeButton name="ok" label="OK" enabled="true" visible="true" x="10" y="20" width="30" height="5"/>
        <XCUIElementTypeButton label="Hidden" visible="false" x="10" y="20" width="30" height="5"/>
        </XCUIElementTypeApplication>"""
    with running(driver) as url, ts.connect(f"webdriver:{url}") as game:
        assert game.elements() == [{"box": [30, 60, 90, 15], "name": "ok", "text": "OK", "tappable": True}]
        game.tap("ok", timeout=0)
        assert driver.presses[0].start == (75, 67.5)
        with pytest.raises(ts.DeviceError, match="iOS has no back button"):
            game.back()


ICON = '<node content-desc="Navigate up" clickable="true" bounds="[10,20][50,60]"/>'


def test_a_label_that_only_the_slow_tree_has_is_tapped():
    with running(driver := Driver("Android")) as url, ts.connect(f"webdriver:{url}", timeout=0.1) as game:
        driver.source = ICON
        game.tap("Navigate up")
        assert [press.start for press in driver.presses] == [(30, 40)]


def test_a_label_that_only_the_slow_tree_has_is_not_taken_for_gone():
    with running(driver := Driver("Android")) as url, ts.connect(f"webdriver:{url}", timeout=0.1) as game:
        driver.source = ICON
        with pytest.raises(ts.ScreenError, match="still on the screen"):
            game.assert_not_exists("Navigate up")
        driver.source = "<node/>"
        game.assert_not_exists("Navigate up")


@pytest.mark.parametrize("kind", ["agent", "Android"])
def test_a_tap_for_the_screen_before_it_turned_is_not_sent(kind):
    with running(driver := Driver(kind)) as url, ts.connect(f"webdriver:{url}") as game:
        game.capture()
        driver.size = driver.size[::-1]
        with pytest.raises(ts.DeviceError, match="the last capture is 200x400"):
            game.tap((5, 5))
        assert not driver.presses


def fail_once(ending, error):
    errors = [error]

    def hook(route):
        if route.endswith(ending) and errors:
            raise errors.pop()

    return hook


def test_a_lost_reply_is_asked_again_unless_it_was_an_input():
    with running(driver := Driver("agent")) as url, ts.connect(f"webdriver:{url}") as game:
        driver.after = fail_once("/screenshot", ConnectionError())
        assert game.capture().size == (200, 400)
        driver.after = fail_once("/actions", ConnectionError())
        with pytest.raises(ts.DeviceError, match="may or may not have arrived"):
            game.tap((5, 5))
        assert len(driver.presses) == 1


@pytest.mark.parametrize("ending", ["", "raise SystemExit(1)", "game.tap((-1, -1))"])
def test_the_session_is_ended_when_python_exits(ending):
    with running(driver := Driver("agent")) as url:
        script = f"import ctypes, tapsight\ngame = tapsight.connect('webdriver:{url}')\n"
        script += f"ctypes.pythonapi.Py_IncRef(ctypes.py_object(game))\n{ending}"  # so that it is never freed
        subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
        assert "POST /session" in driver.requests and not driver.live


def test_credentials_are_sent_and_never_shown(tmp_path):
    wanted = json.dumps({"farm:options": {"accessKey": "k3y-in-caps"}})
    with running(driver := Driver("agent")) as url:
        device = "webdriver:" + url.replace("//", "//alice:p@ss%2Fw0rd@")
        driver.before = fail_once("/screenshot", Refusal(500, "unknown error", "bad p@ss/w0rd or k3y-in-caps"))
        runs = [tapsight("play", "--device", device, "--capabilities", wanted, "--out", "run")]
        assert driver.authorization == "Basic " + base64.b64encode(b"alice:p@ss/w0rd").decode() and not driver.live
    closed = f"http://alice:w0rd@127.0.0.1:{free_port()}"
    misspelt = ["http://alice:w0rd", "alice:w0rd@127.0.0.1", closed.replace("w0rd", "a/w0rd")]
    for device in [f"webdriver:{closed}", closed] + [f"webdriver:{url}" for url in misspelt]:
        runs.append(tapsight("capture", "--device", device, "a.png"))
    assert [run.returncode for run in runs] == [3, 3, 2, 2, 2, 2]
    said = "".join(run.stdout + run.stderr for run in runs)
    said += "".join(path.read_text() for path in (tmp_path / "run").glob("*.*"))
    assert "bad *** or ***" in said and not any(secret in said for secret in ("alice", "w0rd", "k3y"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_capabilities_come_from_a_file_as_windows_saves_it(encoding, tmp_path):
    (tmp_path / "caps.json").write_text('{"firstMatch": [{"a:b": "é"}]}\r\n', encoding)
    with running(driver := Driver("agent")) as url:
        saved = tapsight("capture", "--device", f"webdriver:{url}", "--capabilities", "caps.json", "a.png")
        assert saved.returncode == 0 and driver.wanted == {"firstMatch": [{"a:b": "é"}]}
        until(lambda: not driver.live)
        wrong = tapsight("capture", "--device", f"webdriver:{url}", "--capabilities", "{a: 1}", "a.png")
        assert wrong.returncode == 2 and "not JSON: key must be a string at line 1 column 2" in wrong.stderr
