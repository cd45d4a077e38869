"""A pack's own tests."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tapsight as ts

SAMPLE = Path(__file__).parents[3] / "examples/sample-pack"
SIZE = (480, 854)


def shot(start="title", size=SIZE, **options):
    game = ts.SampleGame(2, start=start, size=size, **options)
    game.settle()
    return game.capture()


@pytest.fixture
def folder(tmp_path):
    pack = ts.Pack(shutil.copytree(SAMPLE, tmp_path / "pack", ignore=shutil.ignore_patterns("cases")))
    for start in "title", "map", "level":
        pack.keep(shot(start), start, text=False)
    return tmp_path / "pack"


def command(folder, *words):
    words = ["tapsight", "pack", words[0], folder, *words[1:], "--no-text"]
    done = subprocess.run(words, capture_output=True, text=True, cwd=folder.parent)
    return done.returncode, done.stdout + done.stderr


def differences(report):
    return [(case["name"], it["subject"], it["name"]) for case in report.cases for it in case["differences"]]


def is_green(path):
    red, green, blue = np.asarray(Image.open(path).convert("RGB")).mean((0, 1))
    return green > max(red, blue)


def test_an_unchanged_pack_and_game_pass_and_leave_nothing(folder):
    status, out = command(folder, "test", "--device", "sample:2@720x1280")
    assert status == 0 and "pass title on the device's screen" in out and "4 passed, 0 failed" in out
    assert [path.name for path in folder.parent.iterdir()] == ["pack"]


def test_a_button_with_new_art_is_named_and_shown_beside_its_template(folder):
    status, out = command(folder, "test", "--device", "sample:2@480x854,restyled=play", "--json", "--out", "out")
    report = json.loads(out)
    (failed,) = (case for case in report["cases"] if not case["passed"])
    changed = failed["differences"][0]
    assert (status, failed["name"], changed["subject"], changed["name"]) == (1, "title", "template", "play")
    assert is_green(folder.parent / changed["expected"]) and not is_green(folder.parent / changed["actual"])
    page = (folder.parent / report["page"]).read_text()
    assert "template `play`" in page and page.count("<img") == 4


def test_new_frames_are_taken_from_images_folders_and_runs(folder, tmp_path):
    pack = ts.Pack(folder)
    ts.play("sample:2@480x854,restyled=play", pack=pack, mission="reach-map", text=False, out=tmp_path / "run")
    (tmp_path / "shots").mkdir()
    shot(size=(720, 1280), restyled="play").save(tmp_path / "shots/first.PNG")
    for frames in tmp_path / "run", tmp_path / "shots", shot(restyled="play"):
        assert ("title", "template", "play") in differences(pack.test([frames], text=False))
    strange = pack.test([shot("shop")], text=False)
    assert not strange and strange.unmatched == ["frames[0]"] and "no new frame shows" in repr(strange)


def test_a_frame_that_is_named_after_its_case_is_not_excused_by_another(folder, tmp_path):
    shot().save(tmp_path / "old.png")
    shot(restyled="play").save(tmp_path / "title.png")
    status, out = command(folder, "test", "--case", "title", "--frames", "old.png", "title.png")
    assert status == 1 and "FAIL title on title.png" in out


def test_a_template_that_was_cut_anew_or_removed_breaks_the_kept_frames(folder):
    x, y, width, height = next(
        hit["box"] for hit in ts.Pack(folder).see(shot(size=(720, 1280)), text=False)["hits"] if hit["name"] == "play"
    )
    Image.fromarray(np.asarray(shot(size=(720, 1280), restyled="play"))[y : y + height, x : x + width]).save(
        folder / "templates/play.png"
    )
    shutil.copy(folder / "templates/settings.png", folder / "templates/hammer@odd.png")
    shutil.copy(folder / "templates/settings.png", folder / "templates/newer.png")
    found = differences(ts.Pack(folder).test(text=False))
    assert {("title", "template", "play"), ("title", "screen", "title")} <= set(found)
    assert all(name != "newer" for _, _, name in found)


def test_a_board_that_is_read_otherwise_names_its_cells(folder):
    pack = ts.Pack(folder)
    lesson = pack.teach(shot("level"))
    row, col = lesson.board.swaps()[0].cleared[0]
    lesson.mark(row, col, "obstacle")
    report = lesson.save().test(text=False)
    assert differences(report) == [("level", "board", "")]
    assert "cells are read otherwise" in repr(report) and len(report.cases) == 4


def test_counters_are_checked_where_text_is_read(folder):
    pack = ts.Pack(folder)
    pack.keep(shot("level"), "level")
    case = folder / "cases/level.yaml"
    case.write_text(case.read_text().replace("moves: 60", "moves: 59"))
    assert differences(pack.test()) == [("level", "counter", "moves")]
    assert "its text is not checked" in repr(pack.test(text=False))


def test_keeping_a_frame_again_keeps_what_a_person_wrote_in_its_case(folder):
    case = (folder / "cases/level.yaml").rename(folder / "cases/level.yml")
    notes = case.read_text().replace("screen:", "# Ask Mio.\nscreen:").replace("board:", "board:  # 9 by 9")
    case.write_bytes(notes.replace("\n", "\r\n").encode("utf-16"))
    for start in "title", "level":
        ts.Pack(folder).keep(shot(start), "level", text=False)
        text = case.read_bytes().decode("utf-16")
        assert "# Ask Mio.\r\n" in text and "# 9 by 9" in text and not case.with_suffix(".yaml").exists()
        assert ts.Pack(folder).test(text=False) and ("no_board" in text) == (start == "title")
    case.write_text("screen: [level")
    with pytest.raises(ts.InputError, match="level.yml: it is no YAML"):
        ts.Pack(folder).keep(shot(), "level", text=False)


def test_keep_replaces_a_case_and_bad_cases_are_refused(folder):
    shot(restyled="play").save(folder.parent / "title.png")
    assert command(folder, "keep", "title.png")[0] == 0
    assert command(folder, "test", "--case", "title", "--frames", "title.png")[0] == 0
    assert command(folder, "test", "--case", "titel")[0] == 2
    with pytest.raises(ts.InputError, match="cannot name a case"):
        ts.Pack(folder).keep(shot(), "../title")
    (folder / "cases/map.yaml").write_text("version: 1\nscren: map\n")
    (folder / "cases/level.png").unlink()
    (folder / "cases/title.yaml").write_text("")
    status, out = command(folder, "test")
    assert status == 2 and "cases/map.yaml:2: there is no key `scren`" in out
    assert "cases/level.png is missing" in out and "expects nothing" in out
    (folder / "cases/linked.yaml").symlink_to("map.yaml")
    assert "linked.yaml is a link" in command(folder, "test")[1]
    shutil.rmtree(folder / "cases")
    assert "has no cases" in command(folder, "test")[1]
