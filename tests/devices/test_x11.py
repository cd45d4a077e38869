"""A chosen window on a desktop that other programs and a person share."""

import json
import signal
import sys
import tempfile
import threading
import time

import pytest
from rigs import process, tapsight, until, x11

import tapsight as ts

# A game that ends at its first key.
QUITTER = """xev -name Game -geometry 640x480 -event keyboard >{log} &
until grep -qs KeyRelease {log}; do sleep 0.02; done
kill $!
exit {status}
"""


@pytest.fixture(params=[False, pytest.param(True, marks=pytest.mark.slow)], ids=["bare", "managed"])
def screen(request):
    with x11.display(manager=request.param) as screen:
        yield screen


@pytest.fixture
def probe(screen):
    with screen.probe("My Game 1.0", "300x200+20+30") as probe:
        yield probe


@pytest.fixture
def game(screen, probe):
    with ts.connect(f"x11:{screen.name}@my game") as game:
        game.capture()
        yield game


def test_a_window_is_followed_when_it_moves_or_resizes(screen, probe, game):
    screen.run("xdotool", "windowmove", "--sync", probe.window, 200, 150)
    game.tap((100.5, 100.5))
    assert until(probe.presses)[0].start == (100.5, 100.5)
    screen.run("xdotool", "windowsize", "--sync", probe.window, 400, 280)
    with pytest.raises(ts.DeviceError, match="size has changed"):
        game.tap((100, 100))
    assert game.capture().size == (400, 280) and len(probe.presses()) == 1


def test_nothing_is_sent_or_seen_under_another_window(screen, probe, game):
    with screen.probe("Mail", "300x200+100+100") as other:
        for call in (game.capture, lambda: game.tap((200, 150))):
            with pytest.raises(ts.DeviceError, match='"Mail" (covers|has taken)'):
                call()
        assert not other.events("Button") and not probe.events("Button")


def test_nothing_is_typed_when_another_window_has_the_focus(screen, probe, game):
    with screen.probe("Mail", "100x100+450+300") as other:
        screen.run("xdotool", "windowfocus", "--sync", other.window)
        with pytest.raises(ts.DeviceError, match='"Mail" has taken the focus'):
            game.type("secret")
        assert not other.keys() and not probe.keys()


def test_the_choices_are_listed(screen, probe):
    with screen.probe("My Game 2.0", "100x100+450+300"):
        with pytest.raises(ts.DeviceError, match=r"several windows.*My Game 1.0.*My Game 2.0"):
            ts.connect(f"x11:{screen.name}@my game")
        with pytest.raises(ts.DeviceError, match='no window "chess" among'):
            ts.connect(f"x11:{screen.name}@chess")
        saved = tapsight("capture", "--device", f"desktop@{int(probe.window):#x}", "a.png", env=screen.env)
        assert saved.returncode == 0 and ts.Picture("a.png").size == (300, 200)


def test_the_terminal_that_names_a_game_is_not_taken_for_it(screen):
    terminal = screen.probe("tapsight play --device desktop@Chess", "300x200+20+30")
    with terminal, pytest.raises(ts.DeviceError, match='no window "Chess" among'):
        ts.connect(f"x11:{screen.name}@Chess")


def test_a_chord_is_pressed_in_order_and_held(probe, game):
    game.press("Ctrl+S", hold=0.1)
    game.back()
    until(lambda: len(probe.keys()) == 6)
    assert probe.keys() == ["+Control_L", "+s", "-s", "-Control_L", "+Escape", "-Escape"]


def test_text_is_right_with_caps_lock_on(screen, probe, game):
    screen.run("xdotool", "key", "Caps_Lock")
    game.type("aB")
    screen.run("xdotool", "key", "c")
    assert until(lambda: len(probe.typed()) == 3 and probe.typed()) == "aBC"


def test_a_person_aborts_with_the_pointer_and_the_key_comes_up(screen, probe, game):
    def push():
        until(probe.keys)
        screen.run("xdotool", "mousemove", 0, 0)

    threading.Thread(target=push).start()
    with pytest.raises(ts.DeviceError, match="top left corner"):
        game.press("left", hold=30)
    until(lambda: probe.keys()[-1] == "-Left")


def test_a_process_that_is_ended_lets_go_first(screen, probe):
    script = f"import tapsight; tapsight.connect('x11:{screen.name}@my game').press('shift', hold=30)"
    with process(sys.executable, "-c", script) as child:
        until(probe.keys)
        child.terminate()
        assert child.wait(20) == -signal.SIGTERM
    until(lambda: probe.keys() == ["+Shift_L", "-Shift_L"])


def test_a_launched_program_becomes_the_game(screen):
    with ts.connect(f"x11:{screen.name}") as game:
        game.launch("xev -name 'New one' -geometry 120x90+50+50 -event button")
        assert game.capture().size == (120, 90) and game.app_state() == ("foreground", None)
        game.stop()
        until(lambda: "New one" not in screen.run("xwininfo", "-root", "-tree"))
        with pytest.raises(ts.DeviceError, match="closed"):
            game.capture()
        with pytest.raises(ts.DeviceError, match="opened no window: it ended with exit status: 1"):
            game.launch("false")


def test_a_persons_input_to_the_window_is_read_and_no_other(screen, probe, game):
    assert game.person_input() == []
    at = f"mousemove --window {probe.window}"
    screen.run("xdotool", *f"{at} 100 120 click 1 mousedown 1 {at} 200 120 sleep 0.2 mouseup 1".split())
    screen.run("xdotool", *["key", "H", "key", "ctrl+s", "key", "Return", "mousemove", "600", "450", "sleep", "0.1"])
    with screen.probe("Mail", "100x100+450+300") as other:
        screen.run("xdotool", *f"windowfocus --sync {other.window} mousemove 500 370 click 1 key p sleep 0.1".split())
    assert [action for _, action in game.person_input()] == [
        {"type": "tap", "at": [100.5, 120.5]},
        {"type": "drag", "from": [100.5, 120.5], "to": [200.5, 120.5]},
        {"type": "text", "text": "H"},
        {"type": "key", "key": "ctrl+s", "hold_ms": 0},
        {"type": "key", "key": "enter", "hold_ms": 0},
    ]


def test_a_recording_hides_what_is_typed_and_refuses_a_screen_with_other_programs(screen, probe, game):
    def person():
        screen.run("xdotool", *f"mousemove --window {probe.window} 100 120 click 1 type hunter2".split())
        screen.run("xdotool", "key", "Return", "sleep", "0.1")
        return True

    run = ts.record(game, until=person)
    assert [step.label for step in run.steps] == ["tap (100, 120)", "type 7 characters", "press enter"]
    assert "hunter" not in (run.folder / "trace.jsonl").read_text()
    with screen.probe("Mail", "100x100+450+300"), pytest.raises(ts.DeviceError, match="several windows"):
        ts.record(f"x11:{screen.name}", seconds=1)


@pytest.mark.parametrize(("quits", "status", "passes"), [("true", 0, True), ("false", 0, False), ("true", 1, False)])
def test_a_replay_may_end_by_closing_the_game_and_never_by_crashing_it(screen, tmp_path, quits, status, passes):
    (tmp_path / "game.sh").write_text(QUITTER.format(log=tmp_path / "log", status=status))
    (tmp_path / "quit.yaml").write_text(f"version: 1\nsteps:\n  - {{key: q, quits: {quits}}}\n")
    words = ["--device", f"x11:{screen.name}", "--launch", f"sh {tmp_path}/game.sh", "--no-text"]
    done = tapsight("replay", tmp_path / "quit.yaml", *words, cwd=tmp_path)
    assert (done.returncode == 0) == passes and ("exit status: 1" in done.stderr) == bool(status), done.stderr


def test_a_recorded_input_that_closes_the_game_is_marked_so(screen, probe, game, tmp_path):
    def person():
        screen.run("xdotool", *f"mousemove --window {probe.window} 100 120 click 1 windowkill {probe.window}".split())
        return False

    ts.make_script(ts.record(game, until=person), tmp_path / "quit.yaml", text=False)
    assert (tmp_path / "quit.yaml").read_text().endswith("    quits: true\n")


def test_a_lost_or_unusable_display_is_an_error():
    with x11.display() as screen:
        game = ts.connect(f"x11:{screen.name}")
    with pytest.raises(ts.DeviceError):
        game.capture()
    with x11.display("320x200x16") as screen, pytest.raises(ts.DeviceError, match="needs 24-bit colour"):
        ts.connect(f"x11:{screen.name}")


@pytest.mark.slow
def test_gweled_is_played_while_it_moves_and_not_once_it_is_covered(screen, tmp_path):
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/gweled.conf").write_text("[General]\ntile_size=48\nmusic_on=false\nsounds_on=false\n")
    (tmp_path / ".asoundrc").write_text("pcm.!default { type null }\n")
    env = screen.env | {"HOME": str(tmp_path), "DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
    device = f"x11:{screen.name}@Gweled"

    def swaps():
        trace = tmp_path / "run/trace.jsonl"
        lines = trace.read_text().split("\n")[:-1] if trace.exists() else []
        return sum(json.loads(line).get("effect") == "accepted" for line in lines)

    with process("gweled", env=env), tempfile.TemporaryFile("w+") as said:
        window = screen.find("Gweled")
        with ts.connect(device) as game:
            game.tap("Endless")
        with process("tapsight", "play", "--device", device, "--moves", 100, "--out", "run", stderr=said) as run:
            for place in ((120, 10), (230, 0)):
                count = swaps()
                until(lambda: swaps() >= count + 3, 120)  # noqa: B023
                screen.run("xdotool", "windowmove", "--sync", window, *place)
            count = swaps()
            until(lambda: swaps() >= count + 3, 120)
            with screen.probe("Mail", "300x300+260+80") as other:
                assert run.wait(20) == 3
                time.sleep(0.2)
                assert not other.events("Button")
        said.seek(0)
        assert '"Mail"' in said.read()
