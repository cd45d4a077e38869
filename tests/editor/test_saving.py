"""What a save does to the files, and whom the server answers."""

import json
import os
import random
import shutil
import subprocess
import time

import pytest
from editing import Refused, contents, editor, set_key
from wrong_models import PACK

import tapsight as ts

TYPED = """\
# ゲームの notes
Version: 1  # never change this
name: 'It''s #1'   # a name

screens:
  # Pop-ups first.
  offer: {text: [Deal, "50% # off"]}  # weekends
  title:
    text:   # both
      - Play  # big
      - Quit
  # map: {text: Map}

templates:
  # play: {role: progress}

counters: {coins: {label: Coins}}
guards:
  chat:
    text: [Send,  # English
           送信]
# The end"""

MISSION = """\
goal: >
  Open the shop,
  and come back.
steps:
- tap_text: Play  # first
# Then the shop.
- tap_text: Shop  # second
- back
success: {screen: title}  # home
"""

CHANGES = [
    (set_key("screens.map", {"text": "No"}), "  # map: {text: Map}\n", '  # map: {text: Map}\n  map: {text: "No"}\n'),
    (set_key("screens.ad", {"board": True}, before="offer"), "  # Pop-ups", "  ad: {board: true}\n  # Pop-ups"),
    (set_key("screens.offer"), '  offer: {text: [Deal, "50% # off"]}  # weekends', "  # weekends"),
    (set_key("screens.offer", {"text": ["50% # off"]}), "[Deal, ", "["),
    (set_key("screens.title", {"text": ["Play", "a: b"]}), "- Quit", '- "a: b"'),
    (
        set_key("screens.title", {"text": ["Quit", "Help"]}),
        "- Play  # big\n      - Quit",
        "# big\n      - Quit\n      - Help",
    ),
    (set_key("counters.lives", {"area": [1, 2.5, 3, 4]}), "Coins}}", "Coins}, lives: {area: [1, 2.5, 3, 4]}}"),
    (set_key("counters.coins"), "{coins: {label: Coins}}", "{}"),
    (set_key("guards.chat.text", ["Send", "送信", "村"]), "送信]", "送信, 村]"),
    (set_key("name", "Two"), "'It''s #1'", "Two"),
    (set_key("version", 1), "Version", "Version"),
    (set_key("gestures.go.key", "enter"), "# The end", "\ngestures:\n  go: {key: enter}\n# The end"),
    (
        set_key("steps", [{"tap_text": "Play"}, {"key": "a"}, {"tap_text": "Shop"}], "missions/shop.yaml"),
        "# Then the shop.\n- tap_text: Shop  # second\n- back\n",
        "- key: a\n# Then the shop.\n- tap_text: Shop  # second\n",
    ),
    (set_key("success", {"screen": "offer"}, "missions/shop.yaml"), "title}", "offer}"),
    (set_key("goal", "Shop.", "missions/shop.yaml"), ">\n  Open the shop,\n  and come back.", "Shop."),
]


@pytest.fixture
def pack(tmp_path):
    return shutil.copytree(PACK, tmp_path / "pack")


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_save_changes_only_what_was_asked_for_and_undo_takes_it_back(tmp_path, encoding, end):
    texts = {"pack.yaml": TYPED, "missions/shop.yaml": MISSION, "common/basics.md": "Old.\n"}
    (tmp_path / "missions").mkdir(), (tmp_path / "common").mkdir()
    for file, text in texts.items():
        (tmp_path / file).write_text(text, encoding=encoding, newline=end)
    typed = contents(tmp_path)
    skill = {"do": "text", "file": "common/basics.md", "text": "Old.\n新しい\n"}, "Old.\n", "Old.\n新しい\n"
    with editor(tmp_path, "--no-text") as server:
        for edit, old, new in [*CHANGES, skill]:
            server.save(edit)
            expected = texts[edit["file"]].replace(old, new, 1).replace("\n", end)
            assert (tmp_path / edit["file"]).read_bytes().decode(encoding) == expected
            assert contents(tmp_path) == typed | {edit["file"]: expected.encode(encoding)}
            if old != new:
                server.ask("undo")
            assert contents(tmp_path) == typed


def test_an_outside_edit_is_never_written_over(pack):
    manifest = pack / "pack.yaml"
    with editor(pack, "--no-text") as server:
        seen = server.state()["revision"]
        manifest.write_bytes(manifest.read_bytes().replace(b"Tile Trail", b"Mine"))
        with pytest.raises(Refused, match=r"pack\.yaml has been changed outside"):
            server.save(set_key("name", "Theirs"), seen=seen)
        server.save(set_key("app", "trail"))
        assert ts.Pack(pack).name == "Mine"

        # Neither its length nor its time gives this one away.
        then = manifest.stat()
        manifest.write_bytes(manifest.read_bytes().replace(b"Mine", b"Ours"))
        os.utime(manifest, ns=(then.st_atime_ns, then.st_mtime_ns))
        with pytest.raises(Refused, match="changed outside"):
            server.ask("undo")
        assert server.state()["pack"]["manifest"]["name"] == "Ours"

        manifest.write_text("version: 1\nscreens: [half")
        with pytest.raises(Refused, match="first mend"):
            server.save(set_key("app", "other"))
        assert "pack.yaml:" in server.state()["problems"] and manifest.read_text().endswith("[half")


def test_a_save_that_would_break_the_pack_changes_nothing(pack):
    before = contents(pack)
    with editor(pack, "--no-text") as server:
        with pytest.raises(Refused, match="there is no template `play`"):
            server.save({"do": "delete", "file": "templates/play.png"})
        with pytest.raises(Refused, match="one file on Windows"):
            server.save({"do": "picture", "file": "templates/PLAY.png", "from": {"pack": "templates/next.png"}})
        with pytest.raises(Refused, match="not a PNG"):
            server.post("upload", b"no picture")
    assert contents(pack) == before


def test_only_its_own_page_is_answered_and_only_the_pack_is_touched(pack, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    shutil.copy(pack / "templates/play.png", outside / "private.png")
    (outside / "private.md").write_text("private")
    (pack / "cases").symlink_to(outside)
    (pack / "notes").mkdir()
    before = contents(tmp_path)
    with editor(pack, "--no-text") as server:
        path, body = server.address.path + "ask", json.dumps(server.saving(set_key("name", "Taken")))
        for wrong, headers in [
            ("/ask", {}),
            (f"/{'0' * 32}/ask", {}),
            (path, {"Origin": "http://example.test"}),
            (path, {"Origin": "null"}),
            (path, {"Origin": "http://127.0.0.1:1"}),
            (path, {"Host": "example.test"}),
        ]:
            assert server.send(wrong, body, **headers).getresponse().status == 403
        for wrong in ["ask", "pack.yaml", "../outside/private.md"]:
            assert server.send(server.address.path + wrong).getresponse().status == 404

        places = [
            "../outside",
            "common/../../outside",
            "..\\outside",
            str(outside),
            "cases",
            "cases/..",
            "notes",
            ".git",
        ]
        for place in places:
            for request in [
                {"text": f"{place}/private.md"},
                {"picture": {"pack": f"{place}/private.png"}},
                server.saving({"do": "delete", "file": f"{place}/private.md"}),
                server.saving({"do": "text", "file": f"{place}/new.md", "text": "new"}),
                server.saving(set_key("goal", "new", f"{place}/new.yaml")),
            ]:
                with pytest.raises(Refused, match="no place for a file of this pack"):
                    server.ask(request)
        with pytest.raises(Refused, match="not there"):
            server.ask({"connect": "sample:1"})
        assert contents(tmp_path) == before

        (pack / "common/link.md").symlink_to(outside / "private.md")
        with pytest.raises(Refused, match="no place"):
            server.ask({"text": "common/link.md"})


def test_a_kill_at_any_moment_of_a_save_leaves_a_pack_that_loads(tmp_path):
    """Each of these files names another, and the save swaps a template for one of another name."""
    start, picture = tmp_path / "start", {"pack": "templates/old.png"}
    (start / "missions").mkdir(parents=True), (start / "templates").mkdir()
    shutil.copy(PACK / "templates/play.png", start / "templates/old.png")
    (start / "pack.yaml").write_text("version: 1\ntemplates: {old: {role: button}}\n")
    (start / "missions/a.yaml").write_text("goal: Go.\nsteps: {tap: old}\n")
    edits = [
        {"do": "delete", "file": "missions/a.yaml"},
        *({"do": "picture", "file": f"templates/new-{n}.png", "from": picture} for n in range(4)),
        *(set_key(key, value, f"missions/b{n}.yaml") for n in range(4) for key, value in mission(n).items()),
        *(set_key(f"screens.s{n}.template", f"new-{n}") for n in range(4)),
        set_key("stages.b0.retries", 1, "workflows/all.yaml"),
        set_key("templates.old"),
        {"do": "delete", "file": "templates/old.png"},
    ]
    states, chance = set(), random.Random(0)
    for attempt in range(200):
        folder = shutil.copytree(start, tmp_path / str(attempt))
        with editor(folder, "--no-text") as server:
            connection = server.send(server.address.path + "ask", json.dumps(server.saving(*edits)))
            first, deadline = folder / "templates/new-0.png", time.monotonic() + 30
            last = [first, folder / "templates/new-3.png", folder / "missions/b0.yaml", folder / "missions/b2.yaml"]
            while not last[attempt % 4].exists():
                assert time.monotonic() < deadline, connection.getresponse().read()
                time.sleep(0.0001)
            time.sleep(chance.random() * 0.001)
            server.process.kill()
        ts.Pack(folder)
        states.add(frozenset(item for item in contents(folder).items() if "/." not in f"/{item[0]}"))
        if len(states) >= 6:
            break
    assert len(states) >= 3, "the kills must fall within the save"


def mission(number):
    return {"goal": "Go.", "steps": [{"tap": f"new-{number}"}], "success": {"screen": f"s{number}"}}


def test_a_folder_that_is_no_pack_is_left_alone(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear")
    for words, cause in [
        ([tmp_path], "holds no pack.yaml"),
        ([tmp_path / "new", tmp_path / "letter.txt"], "not a PNG"),
    ]:
        done = subprocess.run(["tapsight", "pack", "edit", *words], capture_output=True, text=True, timeout=60)
        assert done.returncode == 2 and cause in done.stderr
    assert os.listdir(tmp_path) == ["letter.txt"]


def test_a_save_updates_the_cases_that_it_changes_but_not_one_that_was_failing(pack):
    frame = ts.SampleGame(size=(640, 360)).capture()
    for name in ("sound", "failing"):
        ts.Pack(pack).keep(frame, name, text=False)
    sound, failing = pack / "cases/sound.yaml", pack / "cases/failing.yaml"
    typed = sound.read_text().replace("no_board: true", "# A board may come here.")
    sound.write_text(typed)
    failing.write_text(failing.read_text().replace("title", "map"))
    with editor(pack, "--no-text") as server:
        server.save(set_key("screens.start", {"template": "play"}, before="title"))
    outcomes = {case["name"]: case["passed"] for case in ts.Pack(pack).test(text=False).cases}
    assert (outcomes["sound"], outcomes["failing"]) == (True, False)
    assert sound.read_text() == typed.replace('"title"', "start")


def test_a_case_follows_the_removal_of_a_template_and_keeps_what_only_text_can_check(pack):
    ts.Pack(pack).keep(ts.SampleGame(size=(640, 360), start="level").capture(), "level")
    edits = set_key("gestures.hammer"), {"do": "delete", "file": "templates/hammer.png"}
    with editor(pack, "--no-text") as server:
        server.save(*edits, frame={"pack": "cases/level.png"})
    case = (pack / "cases/level.yaml").read_text()
    assert "hammer" not in case and '"moves": 60' in case and ts.Pack(pack).test().passed
