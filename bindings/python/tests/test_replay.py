"""Recording, scripts and replay, held to the sample game's own account."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import replay_sweep
from rigs import tapsight

import tapsight as ts

SIZE = (360, 640)
STORED = Path(__file__).parent / "stored/script-v1"
SECRET = "Tr0ub4dor"


class Person:
    """Plays the sample game by its truth, in front of a recording."""

    def __init__(self, folder, keep_text=False, **options):
        self.game, self.time = ts.SampleGame(0, size=SIZE, **options), 0
        self.recording = ts.Recording(folder / "recording", keep_text=keep_text)
        self.folder = folder

    def look(self):
        self.game.settle()
        self.recording.frame(self.game.capture(), self.time)
        self.time += 1

    def slide(self, start, end):
        self.look()
        for at, down, later in [(start, True, 0), (end, True, 0.1), (end, False, 0.3)]:
            self.recording.pointer(at, down, self.time - 0.5 + later)
        self.game.tap(start) if start == end else self.game.drag(start, end)

    def tap(self, *names):
        for name in names:
            self.game.settle()
            x, y, width, height = next(it["box"] for it in self.game.truth().elements if it["name"] == name)
            self.slide(*[(x + width / 2, y + height / 2)] * 2)
        return self

    def type(self, text):
        for letter in text:
            self.look()
            self.recording.key(f"shift+{letter.lower()}" if letter.isupper() else letter, self.time - 0.5, hold=0.3)
            self.game.type(letter)
        return self

    def script(self, **options):
        self.look()
        self.made = ts.make_script(self.recording.finish(), self.folder / "script.yaml", **options)
        return self.folder / "script.yaml"


def replay(script, seed=2, size=(450, 1000), *, options=None, **game):
    game = ts.SampleGame(seed, size=size, **game)
    return ts.replay(script, game, **({"save": False} | (options or {}))), game.truth()


def edited(script, folder, old, new):
    """A copy of a script, with one change."""
    copy = Path(shutil.copytree(script.parent, folder / "copy", ignore=shutil.ignore_patterns("r*n*"))) / script.name
    assert old in copy.read_text()
    copy.write_text(copy.read_text().replace(old, new, 1))
    return copy


@pytest.fixture(scope="module")
def to_the_shop(tmp_path_factory):
    return Person(tmp_path_factory.mktemp("shop")).tap("play", "shop").script()


@pytest.fixture
def model():
    """A chat server that gives its `answers` in turn. One that is a function is given the prompt."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt, answer = self.rfile.read(int(self.headers["Content-Length"])).decode(), server.answers.pop(0)
            message = {"role": "assistant", "content": json.dumps(answer(prompt) if callable(answer) else answer)}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"model": "m", "choices": [{"message": message}]}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.options = {"model": "m", "model_url": f"http://127.0.0.1:{server.server_port}"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_an_agents_run_replays_on_other_seeds_and_shapes_with_popups_and_delays(tmp_path):
    script = replay_sweep.make(tmp_path, size=(450, 800))
    text = script.read_text()
    assert text.count("play: board") == 3 and text.split("popups:")[1].count("screen:") == 2
    for seed, size in [(1, (540, 1200)), (3, (540, 960))]:
        game = ts.SampleGame(seed, size=size, popups=True, delays=True)
        run = ts.replay(script, game, save=False)
        assert replay_sweep.faults(run, game) == {}
        assert run.to_dict()["replay"]["dismissed"] > 3


def test_a_moved_button_heals_and_the_script_changes_only_when_asked(to_the_shop, tmp_path):
    script = edited(to_the_shop, tmp_path, "    tap: ", "    # Ask Mio before changing this.\n    tap: ")
    script.write_bytes(script.read_text().replace("}\n", "}  # green\n", 1).replace("\n", "\r\n").encode("utf-16"))
    before, device = script.read_bytes(), ["--device", "sample:2@540x960,moved=play", "--json"]

    done = tapsight("replay", script, *device, cwd=tmp_path)
    (heal,) = json.loads(done.stdout)["replay"]["healed"]
    assert (done.returncode, heal["step"], heal["by"]) == (0, 1, "patch") and "--update" in done.stderr
    assert script.read_bytes() == before

    assert tapsight("replay", script, *device, "--update", cwd=tmp_path).returncode == 0
    after = script.read_bytes().decode("utf-16")
    assert script.read_bytes() != before and "# Ask Mio before changing this.\r\n" in after and "# green\r\n" in after
    assert json.loads(tapsight("replay", script, *device, cwd=tmp_path).stdout)["replay"]["healed"] == []


def test_a_restyled_button_is_found_by_its_text(to_the_shop):
    run, truth = replay(to_the_shop, restyled="play")
    assert run.passed and [heal["by"] for heal in run.healed] == ["text"] and truth.screen == "shop"


def test_a_restyled_icon_is_found_by_its_likeness_and_a_removed_one_is_not(tmp_path):
    script = Person(tmp_path, start="map").tap("settings").script()
    run, truth = replay(script, start="map", restyled="settings")
    assert run.passed and [heal["by"] for heal in run.healed] == ["embedding"] and truth.screen == "settings"
    run, truth = replay(script, start="map", removed="settings")
    assert run.stop == "not_found" and truth.accepted_inputs + truth.ignored_inputs == 0


def test_a_removed_button_stops_the_replay_with_nothing_tapped(to_the_shop, tmp_path):
    run, truth = replay(to_the_shop, removed="play", options={"save": True, "out": tmp_path})
    assert run.stop == "not_found" and run.reason.startswith('step 1 "Tap Play": its screen is there, but its target')
    assert truth.accepted_inputs + truth.ignored_inputs == 0
    assert "Play" in ts.read_text(tmp_path / "frames/expected-and-actual.jpg")


@pytest.mark.parametrize("start", ["pause", "village", "purchase"])
def test_another_screen_is_never_tapped(to_the_shop, start):
    run, truth = replay(to_the_shop, start=start)
    assert "its screen did not come" in run.reason and truth.accepted_inputs + truth.ignored_inputs == 0


def test_a_model_picks_a_renamed_button_and_may_say_that_it_is_gone(to_the_shop, model):
    def start(prompt):
        return {"id": next(line for line in prompt.split("\\n") if "スタート" in line).split(".")[0], "reason": ""}

    model.answers = [start, {"id": "yes"}, {"id": "none"}]
    run, truth = replay(to_the_shop, language="ja", options=model.options)
    assert [(heal["step"], heal["by"]) for heal in run.healed][0] == (1, "model") and "map" in truth.visited

    model.answers = [{"id": "none"}]
    run, truth = replay(to_the_shop, removed="play", options=model.options)
    assert (run.stop, run.calls, truth.accepted_inputs) == ("not_found", 1, 0)


def test_a_guarded_step_runs_only_where_its_author_allowed_it(tmp_path):
    person = Person(tmp_path, start="shop").tap("buy-hammer")
    script = person.script()
    assert "guarded (purchase)" in person.made["notes"][0]
    run, truth = replay(script, start="shop")
    assert "is guarded (purchase" in run.reason and truth.purchases == 0

    script.write_text(script.read_text().replace("# allow", "allow"))
    run, truth = replay(script, start="shop")
    assert run.passed and truth.purchases == 1


def test_a_recorded_guard_stands_where_no_text_is_read(tmp_path):
    script = Person(tmp_path, start="purchase").tap("confirm").script()
    run, truth = replay(script, size=SIZE, start="purchase", options={"text": False})
    assert "is guarded (purchase" in run.reason and truth.purchases == 0
    run, truth = replay(script, size=SIZE, start="purchase", options={"text": False, "allow": ["purchase"]})
    assert run.passed and truth.purchases == 1


def test_no_model_guesses_the_target_of_a_step_that_lifts_a_guard(to_the_shop, tmp_path, model):
    script = edited(to_the_shop, tmp_path, "    tap: ", "    allow: purchase\n    wait: 1\n    tap: ")
    run, truth = replay(script, removed="play", options=model.options)
    assert (run.stop, run.calls, truth.accepted_inputs) == ("not_found", 0, 0)


def test_words_behind_a_dialog_are_not_tapped(tmp_path):
    (tmp_path / "behind.yaml").write_text("version: 1\nwait: 1\nsteps:\n  - tap: {text: Settings}\n")
    run, truth = replay(tmp_path / "behind.yaml", start="delete")
    assert (run.stop, truth.accepted_inputs + truth.ignored_inputs) == ("not_found", 0)


def test_a_crash_at_the_last_input_fails_the_replay(tmp_path):
    (tmp_path / "play.yaml").write_text("version: 1\nsteps:\n  - tap: {text: Play}\n")
    assert replay(tmp_path / "play.yaml", fault="crash", fault_after=1)[0].stop == "crashed"


def test_a_pasted_password_is_covered_and_a_named_character_is_hidden(tmp_path):
    person = Person(tmp_path, start="name").tap("name-field")
    person.look()
    person.recording.key("ctrl+v", person.time - 0.5)
    person.game.type(SECRET)
    person.look()
    person.recording.key("plus", person.time - 0.5)
    person.look()
    person.recording.finish()
    frames = [ts.read_text(path) for path in (tmp_path / "recording/frames").iterdir()]
    assert len(frames) > 1 and not any("ub4d" in text for text in frames)
    assert "plus" not in (tmp_path / "recording/trace.jsonl").read_text()


def test_a_password_typed_key_by_key_is_stored_nowhere(tmp_path):
    person = Person(tmp_path, start="name").tap("name-field").type(SECRET).tap("done")
    script = person.script(variables=["password"])
    assert "type: ${password}" in script.read_text()
    with pytest.raises(ts.InputError, match="TAPSIGHT_VAR_PASSWORD"):
        replay(script)

    options = {"variables": {"password": SECRET}, "save": True, "out": tmp_path / "replay"}
    run, truth = replay(script, start="name", options=options)
    assert run.passed and truth.player_name == SECRET
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) > 20
    for path in files:
        text = ts.read_text(path) if path.suffix in (".jpg", ".png") else path.read_text()
        assert "ub4d" not in text, path


def test_a_persons_swaps_a_popup_and_a_talk_become_segments_and_a_known_popup(tmp_path):
    person = Person(tmp_path, start="won").tap("next", "close", "level-2")
    for _ in range(3):
        person.game.settle()
        swap = person.game.truth().board.swaps()[0]
        person.slide(swap.start, swap.end)
    script = person.tap("pause", "quit").script()
    assert person.made["popups"] == person.made["segments"] == 1 and "moves: 3" in script.read_text()
    run, truth = replay(script, seed=5, start="won")
    assert run.passed and (truth.accepted_swaps, truth.illegal_swaps, truth.screen) == (3, 0, "map")


def test_a_scene_is_tapped_through_until_its_exit(tmp_path):
    (tmp_path / "talk.yaml").write_text(
        "version: 1\nsteps:\n  - tap_through: {text: Next}\n    until: {not: {text: Next}}\n  - tap: {name: back}\n"
    )
    run, truth = replay(tmp_path / "talk.yaml", start="talk")
    assert run.passed and (truth.accepted_inputs, truth.ignored_inputs, truth.screen) == (3, 0, "map")


def test_taps_through_a_long_talk_become_one_segment(tmp_path):
    person = Person(tmp_path, start="talk").tap("next-line", "next-line")
    # Each character has two lines, so a second one's are recorded as if the first went on.
    x, y, width, height = [it["box"] for it in person.game.truth().elements if it["name"][0].isdigit()][1]
    person.game.tap((x + width / 2, y + height / 2))
    script = person.tap("next-line", "next-line", "back").script()
    assert (person.made["steps"], person.made["segments"]) == (3, 1)
    run, truth = replay(script, start="talk", delays=True)
    assert run.passed and (truth.accepted_inputs, truth.ignored_inputs, truth.screen) == (3, 0, "map")


def test_a_tap_that_only_brings_a_popup_is_made_once_more(tmp_path):
    person = Person(tmp_path, start="settings").tap("name", "close", "back")
    tap, close, _, end = person.script().read_text().split("steps:\n")[1].split("\n\n")
    (tmp_path / "script.yaml").write_text(f"version: 1\nsteps:\n{tap}\n{end}popups:\n{close}\n")
    run, truth = replay(tmp_path / "script.yaml", start="settings")
    assert (run.stop, truth.accepted_inputs, truth.ignored_inputs) == ("not_found", 4, 0)


def checking(folder, check, reading="{box: [70, 72, 95, 36]}"):
    """Buys a hammer for 30 of 120 gems, between two readings."""
    script = Person(folder, start="shop").tap("buy-hammer").script(allow=["purchase"])
    read = f"  - screen: shop\n    read: {{gems: {reading}}}\n"
    text = script.read_text().split("\n  - name: End")[0].replace("steps:\n", f"steps:\n{read}")
    script.write_text(f"{text}{read}    wait: 1\n    check: {check}\n")
    return script


@pytest.mark.parametrize("elements", [False, True])
def test_code_works_out_differences_and_totals_of_what_was_read(tmp_path, elements):
    script = checking(tmp_path, "[gems fell by 30, gems + 2 * 15 == 120, gems < 1000]")
    run, truth = replay(script, start="shop", elements=elements)
    assert run.passed and run.values == {"gems": truth.values["gems"]} and len(run.checks) == 3
    assert run.steps[-1].to_dict()["notes"] == [f"gems is 90, by {'the game' if elements else 'OCR'}"]


def test_a_failed_check_and_a_failed_read_end_differently(tmp_path, model):
    device = ["--device", "sample:2@450x800,start=shop", "--json"]
    done = tapsight("replay", checking(tmp_path / "wrong", "gems rose by 500"), *device, cwd=tmp_path)
    assert (done.returncode, json.loads(done.stdout)["stop"]) == (
        1,
        "check_failed",
    ) and "-30 against 500" in done.stdout

    blank = checking(tmp_path / "blank", "gems == 0", reading="{box: [10, 590, 60, 30]}")
    done = tapsight("replay", blank, *device, cwd=tmp_path)
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["stop"], summary["replay"]["values"]) == (3, "unreadable", {"gems": None})

    model.answers = [{"text": "1,200"}, {"text": "0"}]
    run, _ = replay(blank, start="shop", options=model.options)
    assert run.passed and run.calls == 2


def test_a_value_is_found_by_its_label(tmp_path):
    (tmp_path / "won.yaml").write_text("version: 1\nsteps:\n  - read: {prize: {label: Coins}}\n    check: prize == 100")
    assert replay(tmp_path / "won.yaml", start="won")[0].values == {"prize": 100}


def test_the_stored_script_of_version_1_replays():
    options = {"variables": {"player": "Ann"}, "text": False}
    run, truth = replay(STORED / "change-name.yaml", options=options)
    assert run.passed and (truth.player_name, truth.ignored_inputs) == ("Ann", 0)


@pytest.mark.parametrize(
    "steps, words",
    [
        ("  - tapp: {text: Play}", r"bad.yaml:3: there is no key `tapp`. Did you mean `tap`"),
        ("  - tap: {at: [1, 2]}", r"bad.yaml:3: a place or a patch needs a `screen`"),
        ("  - back: true\n  - screen: gone", r"bad.yaml:4: cannot read .*bad.pictures/gone.jpg"),
        ("  - screen: ../secret", r"bad.yaml:3: cannot read .*invalid filename"),
        ("  - back: true\n    key: a", r"a step does one thing"),
        ("  - play: board", r"a segment needs `until`"),
        ("  - read: {a: }\n    check: a rose by 1", r"bad.yaml:4: .*must be read twice"),
        ("  - read: {a: }\n    check: a + == b", r"write it as in"),
        ("  - {back: true, allow: anything}", r'allows "anything", which is no guard'),
        ("  - {back: true, wait: -1}", r"`wait` takes"),
    ],
)
def test_a_faulty_script_is_refused_with_its_line_before_a_device_is_opened(tmp_path, steps, words):
    (tmp_path / "bad.yaml").write_text(f"version: 1\nsteps:\n{steps}\n")
    with pytest.raises(ts.InputError, match=words):
        ts.replay(tmp_path / "bad.yaml", "no such device")


def test_a_later_version_is_named_and_no_script_is_overwritten(to_the_shop, tmp_path):
    (tmp_path / "new.yaml").write_text("version: 2\nscenes: []\n")
    with pytest.raises(ts.InputError, match="has version 2, and this release reads version 1"):
        ts.replay(tmp_path / "new.yaml", "sample")
    done = tapsight("script", to_the_shop.parent / "recording", "-o", tmp_path / "new.yaml")
    assert done.returncode == 2 and "already there" in done.stderr and "scenes" in (tmp_path / "new.yaml").read_text()
