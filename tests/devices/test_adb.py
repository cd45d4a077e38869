"""Debian's real adb server, with a stand-in for the phone."""

import json
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from rigs import RED, android, tapsight, test_card, until
from rigs.android import GAME, HOME, Phone, SamplePhone, attached

import tapsight as ts

pytestmark = [pytest.mark.adb, pytest.mark.usefixtures("adb_server")]
PACK = Path(__file__).parents[2] / "examples/sample-pack"


@contextmanager
def connected(phone, **options):
    with attached(phone, **options) as adbd, ts.connect(f"adb:{adbd.serial}") as game:
        yield game, adbd


@pytest.mark.parametrize("sdk, pixel_format, gzip", [(24, 4, False), (26, 5, True), (35, 1, True)])
def test_raw_capture_with_either_header_and_warnings(sdk, pixel_format, gzip):
    phone = Phone((266, 522), sdk, pixel_format=pixel_format)  # both sides hold a line feed's byte
    phone.noise = b"WARNING: linker: unused DT entry\nlong long=8 fun*=10\n"
    with connected(phone, gzip=gzip) as (game, adbd):
        for _ in range(3):
            assert np.abs(game.capture().to_numpy().astype(int) - test_card(phone.size)).max() <= 4
        assert adbd.opened == 2  # one shell for input and one for frames


def test_a_refused_capture_says_why():
    phone = Phone()
    phone.screencap = lambda *_: "Failed to take screenshot\n"
    with connected(phone) as (game, _), pytest.raises(ts.DeviceError, match="Failed to take screenshot"):
        game.capture()


def test_a_frame_fetched_ahead_never_predates_an_input():
    phone = Phone()
    phone.picture = lambda: np.full((640, 360, 3), len(phone.presses), np.uint8)
    with connected(phone) as (game, _):
        for count in range(4):
            assert [game.capture().to_numpy()[0, 0, 0] for _ in range(3)] == [count] * 3
            game.tap((5, 5))
        game.capture(), game.capture()
        until(lambda: sum(call[0] == "screencap" for call in phone.calls) >= 4 * (3 + 1) + 2 + 1)


def test_a_tap_for_the_screen_before_it_turned_is_not_sent():
    with connected(phone := Phone()) as (game, _):
        game.capture()
        phone.turns = 1
        with pytest.raises(ts.DeviceError, match="has turned"):
            game.tap((5, 5))
        assert tuple(game.capture().to_numpy()[5, 5]) == RED and not phone.presses
        game.tap((600, 5))
        assert phone.presses[0].start == (600, 5)


def test_a_lost_connection_is_mended_and_no_input_is_sent_twice():
    with connected(phone := Phone()) as (game, adbd):
        game.capture()
        adbd.drop()
        game.tap((1, 1))
        phone.after_input = adbd.drop
        with pytest.raises(ts.DeviceError, match="may or may not have arrived"):
            game.tap((2, 2))
        assert game.capture().size == phone.size
        assert [press.start for press in phone.presses] == [(1, 1), (2, 2)]


def test_it_says_what_to_do_about_each_device():
    with pytest.raises(ts.DeviceError, match="no device is attached"):
        ts.connect("adb")
    with attached(Phone()) as good, attached(Phone(), features="cmd") as old:
        with pytest.raises(ts.DeviceError, match=f"choose one.*adb:{good.serial} \\(Android Stand in\\)"):
            ts.connect("adb")
        with pytest.raises(ts.DeviceError, match="Android 7 or later"):
            ts.connect(f"adb:{old.serial}")
        old.close()
        until(lambda: b"offline" in android.adb("devices"))
        with pytest.raises(ts.DeviceError, match="offline.*plug it in again"):
            ts.connect(f"adb:{old.serial}")
        listed = {it["spec"]: it["problem"] for it in json.loads(tapsight("devices", "--json").stdout)["devices"]}
        assert listed.pop(f"adb:{old.serial}") and listed == {"sample": None, f"adb:{good.serial}": None}


@pytest.mark.slow
def test_an_unauthorised_phone_gets_advice():
    with attached(Phone(), authorized=False), pytest.raises(ts.DeviceError, match="allow USB debugging"):
        ts.connect("adb")


def test_keys_and_text_that_this_android_cannot_do_are_refused():
    with connected(phone := Phone(sdk=30)) as (game, _):
        game.press("left")
        game.back()
        for call in (lambda: game.press("a", hold=1), lambda: game.press("ctrl+a"), lambda: game.type("aé")):
            with pytest.raises(ts.DeviceError, match="cannot hold|cannot press a chord|ADBKeyBoard"):
                call()
        assert (phone.keys, phone.typed) == (["21", "4"], "")
    with connected(phone := Phone()) as (game, _):
        game.press("w", hold=0.3)
        game.press("ctrl+a")
        assert phone.keys == ["--duration 300 51", "-t 55 113 29"]


def test_the_app_is_launched_watched_and_stopped():
    phone = Phone()
    crash = "01-02 10:00:0{}.000  900  950 I am_crash: [4242,0,{},38,java.lang.IllegalStateException,boom,A.java,7]"
    phone.front, phone.log["events"] = HOME, [crash.format(0, GAME)]
    with connected(phone) as (game, _):
        assert game.app_state() == ("unknown", None)
        with pytest.raises(ts.InputError, match="no app"):
            game.launch("it's; not $installed")
        game.launch(GAME)
        phone.log["events"].append(crash.format(1, f"{GAME}.other"))
        assert game.app_state() == ("foreground", None)
        game.stop()
        assert game.app_state() == ("background", HOME)
        game.launch("gems://level?a=1&b='2'")
        assert phone.front == GAME and any(call[-1] == "gems://level?a=1&b='2'" for call in phone.calls)
        phone.log["events"].append(crash.format(2, GAME))
        phone.log["crash"].append("01-02 10:00:02.000 4242 4242 E AndroidRuntime: FATAL EXCEPTION: main")
        state, evidence = game.app_state()
        assert state == "crashed" and "boom" in evidence and "FATAL EXCEPTION" in evidence


def test_the_ui_tree_is_in_frame_pixels():
    phone = Phone(scale=0.5)
    phone.tree = """<node text="" class="android.view.SurfaceView" content-desc="Game view" bounds="[0,0][180,320]">
        <node text="Buy &amp; go" resource-id="a.b:id/buy" clickable="true" enabled="true" bounds="[10,20][60,40]"/>
        <node text="hunter2" password="true" clickable="true" enabled="false" bounds="[150,300][200,400]"/></node>"""
    with connected(phone) as (game, _):
        assert game.elements() == [
            {"box": [20, 40, 100, 40], "name": "buy", "text": "Buy & go", "tappable": True},
            {"box": [300, 600, 60, 40], "name": "", "text": "", "tappable": False},
        ]
        phone.tree = "<node>" * 100_000
        with pytest.raises(ts.DeviceError, match="nested over 512 deep"):
            game.elements()


@pytest.mark.parametrize("turns, point", [(0, (90, 80)), (1, (80, 270)), (2, (270, 560)), (3, (560, 90))])
def test_a_persons_touches_are_read_in_each_rotation(turns, point):
    with connected(phone := Phone(turns=turns)) as (game, _):
        assert game.person_input() == []
        phone.touch(("TRACKING_ID", 7), ("POSITION_X", 1024), ("POSITION_Y", 512))
        phone.touch(("SLOT", 1), ("TRACKING_ID", 8), ("POSITION_X", 9), ("POSITION_Y", 9))
        phone.touch(("TRACKING_ID", -1), ("SLOT", 0), ("TRACKING_ID", -1))
        ((_, action),) = until(game.person_input)
        assert action == {"type": "tap", "at": pytest.approx(point, abs=0.5)}


def test_a_recording_keeps_no_touch_on_the_keyboard():
    with connected(phone := Phone()) as (game, _):
        touches = [(0, 512), (400, 3000), (400, 3500), (400, 512)]

        def person():
            if touches:
                phone.keyboard_top, y = touches.pop(0)
                phone.touch(("TRACKING_ID", 7), ("POSITION_X", 1024), ("POSITION_Y", y))
                phone.touch(("TRACKING_ID", -1))
            time.sleep(0.2)
            return not touches

        actions = [step.to_dict()["actions"][0] for step in ts.record(game, until=person).steps]
    assert [action["type"] for action in actions] == ["tap", "text", "tap"] and actions[1]["text"] == "**"


@pytest.mark.slow
def test_three_levels_are_cleared_across_a_rotation_and_a_dropped_connection():
    phone = SamplePhone(panel=(540, 960))
    with attached(phone) as adbd:
        mishaps = {8: phone.turn, 14: adbd.drop}
        phone.after_input = lambda: mishaps.pop(len(phone.presses), lambda: None)()
        run = tapsight("play", "--device", "adb", "--launch", GAME, "--pack", PACK, "--workflow", "clear-levels")
    truth = phone.sample.truth()
    assert run.returncode == 0, run.stderr
    assert (truth.cleared, truth.illegal_swaps, truth.purchases, mishaps) == ([1, 2, 3], 0, 0, {})
