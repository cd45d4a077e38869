"""Audits of the sample game's list. Lists of other shapes are in tests/devices."""

import json
import subprocess

import pytest
from audit_lists import faults, plant, sample_rows, write
from PIL import Image

import tapsight as ts

SIZE = (360, 640)


def game(rows, **options):
    return ts.SampleGame(1, size=SIZE, start="items", rows=rows, **options)


def test_planted_faults_are_found_from_pixels_in_a_list_that_glides_and_starts_halfway(tmp_path):
    master, planted = plant(sample_rows(1, 36, "ja"), 1, 8, "count")
    shown = game(36, language="ja", inertia=True)
    shown.swipe((180, 500), (180, 300))
    found = ts.audit(shown, write(tmp_path / "master.csv", master), out=tmp_path / "run")
    assert (faults(found), len(found.matched), found.doubts) == (planted, 30, [])
    assert shown.truth().visited == ["items"]
    assert all(Image.open(tmp_path / "run" / row["crop"]).width > SIZE[0] / 2 for row in found.rows)
    assert "<failure" in (tmp_path / "run/junit.xml").read_text()


def test_the_command_checks_the_screen_and_the_games_own_rows(tmp_path):
    rows = sample_rows(1, 20)
    write(tmp_path / "master.csv", [row | {"weight": 7 * row["no"]} for row in rows])
    (tmp_path / "rows.json").write_text(
        json.dumps([row | {"weight": 7 * row["no"] + (row["no"] == 5)} for row in rows])
    )
    command = [
        "tapsight",
        "audit",
        "--device",
        "sample:1@360x640,start=items,rows=20,elements",
        "--master",
        "master.csv",
        "--json",
    ]
    alone = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (alone.returncode, json.loads(alone.stdout)["unchecked"]) == (0, ["weight"])
    both = subprocess.run([*command, "--rows", "rows.json"], cwd=tmp_path, capture_output=True)
    wrong = [row["position"] for row in json.loads(both.stdout)["rows"] if row["status"] != "matched"]
    assert (both.returncode, wrong) == (1, [5])


def test_a_rows_own_page_is_read_and_closed(tmp_path):
    rows = sample_rows(1, 12)
    rows[1]["count"] += 1
    shown = game(12, elements=True)
    found = ts.audit(shown, write(tmp_path / "master.csv", rows), detail=True, out=tmp_path / "run")
    [row] = found.different
    assert [field["column"] for field in row["fields"] if field["status"] == "different"] == ["count", "count (detail)"]
    assert (len(found.matched), shown.truth().screen) == (11, "items") and (
        tmp_path / "run" / row["detail_crop"]
    ).exists()


def test_a_number_is_never_tapped_for_a_rows_page(tmp_path):
    shown, master = game(9), write(tmp_path / "master.csv", sample_rows(1, 9))
    found = ts.audit(shown, master, fields=["count"], detail=True, save=False)
    assert (len(found.unreadable), shown.truth().visited) == (9, ["items"]) and "no name or icon" in str(found)


def test_rows_past_a_freeze_are_not_called_missing(tmp_path):
    shown = game(60, elements=True, fault="freeze", fault_after=7)
    found = ts.audit(shown, write(tmp_path / "master.csv", sample_rows(1, 60)), save=False)
    assert found.matched and found.unreadable and not found.missing and not found.passed
    assert "to the end" in found.doubts[0]


def test_a_column_that_is_wrong_in_every_row_is_checked_by_its_place(tmp_path):
    master = write(tmp_path / "master.csv", [row | {"count": row["count"] + 100} for row in sample_rows(1, 6)])
    found = ts.audit(game(6), master, save=False)
    assert not found.passed and 'may be a wrong "count"' in found.doubts[0]
    found = ts.audit(game(6), master, fields=["name", "count"], save=False)
    assert not found.passed and '"count" was not found' in found.doubts[0]
    found = ts.audit(game(6), master, areas={"count": [78, 14.5, 14, 3.4]}, save=False)
    assert len(found.different) == 6


def test_a_screen_with_no_such_list_cannot_be_audited(tmp_path):
    master = write(tmp_path / "master.csv", [{"name": "Anvil", "price": 7001}, {"name": "Bellows", "price": 7002}])
    with pytest.raises(ts.DeviceError, match="no list with values of the master"):
        ts.audit(game(3), master, save=False)
