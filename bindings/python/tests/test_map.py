"""Exploring the sample game into a map, and going by that map."""

import json
import pickle
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from map_sweep import PACK, WITHIN_REACH, harm
from missing_skill import chat
from rigs import tapsight

import tapsight as ts

STORED = Path(__file__).parent / "stored/map-v1"
SIZE = (854, 480)


def game(start="title", seed=2, **options):
    return ts.SampleGame(seed, size=SIZE, start=start, **options)


def edit(pack, old, new):
    file = pack / "map.yaml"
    assert old in file.read_text(encoding="utf-8")
    file.write_text(file.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "pack")


def test_every_screen_is_found_once_and_no_harm_is_done(tmp_path):
    pack, played = shutil.copytree(PACK, tmp_path / "pack"), game(seed=0)
    found = ts.explore(played, pack=pack, save=False)
    assert found.passed and found.screens == played.truth().visited and harm(played) == 0
    assert sorted(found.screens) == sorted(WITHIN_REACH)
    assert sorted(found.unreached) == ["delete", "developer", "lost", "notice", "purchase"]
    left = {(way["screen"], way["guard"]) for way in found.untried}
    assert {("shop", "purchase"), ("settings", "destructive"), ("settings", "developer"), ("ad", "ad")} <= left
    assert {way["to"] for way in found.transitions if way["screen"] == "won"} >= {"offer", "ad"}
    assert list(yaml.safe_load((pack / "map.yaml").read_text(encoding="utf-8"))["screens"]) == found.screens
    drawn = ElementTree.parse(found.picture).getroot()
    assert [text.text for text in drawn.iterfind(".//*[@class='name']")] == found.screens
    assert pickle.loads(pickle.dumps(found)).untried == found.untried


def test_exploring_again_extends_the_map_and_keeps_what_a_person_changed(tmp_path):
    first = tapsight("explore", "--device", "sample:2@854x480", "--steps", 3, "--out", "run", "--json", cwd=tmp_path)
    pack, screens = tmp_path / "run/pack", json.loads(first.stdout)["screens"]
    assert (first.returncode, screens) == (0, ["title", "settings", "your-name"])
    edit(
        pack, "  settings:\n", "  # Ask before changing these.\n  preferences: # the gear\n    about: Sound and music\n"
    )
    edit(pack, "{text: Change name,", "{text: Change name, skip: true,")
    played = game()
    found = ts.explore(played, pack=pack, steps=25, save=False)
    assert found.screens[:3] == ["title", "preferences", "your-name"] and "map" in found.new
    assert "name" not in played.truth().visited
    text = (pack / "map.yaml").read_text(encoding="utf-8")
    assert all(kept in text for kept in ["# Ask before changing these.", "# the gear", "about: Sound and music"])
    assert "to: preferences" in text and "to: settings" not in text


@pytest.mark.parametrize(
    ("start", "target", "screen"),
    [
        ("inventory", "Open the shop", "shop"),
        ("shop", "items-detail", "item"),
        ("ad", "your-name", "name"),
        ("delete", "village", "village"),
        ("map", "paused", "pause"),
    ],
)
def test_a_stored_map_is_followed_on_another_seed_and_size_with_no_model(start, target, screen):
    played = game(start)
    run = ts.goto(played, target, pack=STORED, save=False)
    assert (run.passed, played.truth().screen, run.calls, harm(played)) == (True, screen, 0, 0)


def test_a_pop_up_changes_the_route_and_a_lost_button_ends_it(tmp_path):
    played = game(seed=1, notice=True)
    assert ts.goto(played, "shop", pack=STORED, save=False).passed
    assert played.truth().visited == ["title", "notice", "offer", "map", "shop"] and harm(played) == 0
    done = tapsight("goto", "shop", "--device", "sample@854x480,removed=play", "--pack", STORED, cwd=tmp_path)
    assert done.returncode == 1 and 'no longer possible to tap "Play" on title' in done.stdout


def test_an_unknown_dialog_is_not_taken_for_one_that_shares_a_word_with_it(stored):
    known = yaml.safe_load((stored / "map.yaml").read_text(encoding="utf-8"))
    [won] = [screen for screen in known["screens"].values() if "cleared" in screen["words"]]
    won.update(heading="Victory", words="Victory Onward")
    (stored / "map.yaml").write_text(yaml.safe_dump(known, sort_keys=False), encoding="utf-8")
    played = game("won")
    assert ts.goto(played, "village-detail", pack=stored, save=False).passed and played.truth().screen == "talk"


def test_a_guard_in_the_map_stands_where_the_screen_does_not_show_it(stored):
    edit(stored, "to: shop", "guard: purchase, to: shop")
    played = game("map")
    run = ts.goto(played, "shop", pack=stored, save=False)
    assert "the guard purchase forbids" in run.reason and "shop" not in played.truth().visited
    assert ts.goto(game("map"), "shop", pack=stored, allow=["purchase"], save=False).passed


def shopper(prompt):
    """It picks the shop, taps the hammer's price once if that is offered, and then says that it is done."""
    if "On which screen" in prompt:
        return {"id": "shop", "reason": "it sells things"}
    price = None if "Done so far" in prompt and '30" ->' in prompt else re.search(r'^(\d+)\. tap "30"', prompt, re.M)
    return {"id": (price or re.search(r"^(\d+)\. end", prompt, re.M))[1], "reason": "as asked"}


@pytest.mark.parametrize(("allow", "bought"), [([], 0), (["purchase"], 1)])
def test_a_goal_in_words_buys_only_where_that_is_allowed(allow, bought):
    played = game()
    with chat(shopper) as url:
        run = ts.goto(played, "open the shop and buy one hammer", pack=STORED, allow=allow, model_url=url, save=False)
    assert (played.truth().screen, played.truth().purchases, run.passed) == ("shop", bought, bool(bought))
    assert bought or "the guard purchase" in run.reason


def test_a_model_that_names_no_known_screen_moves_nothing():
    played = game()
    with chat(lambda _: {"id": "bank", "reason": "why not"}) as url:
        run = ts.goto(played, "visit the bank", pack=STORED, model_url=url, save=False)
    assert (run.stop, played.truth().accepted_inputs) == ("no_answer", 0)


def test_bad_input_is_refused_before_anything_is_played(tmp_path, stored):
    def refusal(target, pack=stored):
        done = tapsight("goto", target, "--device", "sample", "--pack", pack, cwd=tmp_path)
        assert done.returncode == 2 and not (tmp_path / "tapsight-runs").exists()
        return done.stderr

    assert "needs a model: it has title, settings" in refusal("shpo")
    assert "`tapsight explore` makes one" in refusal("shop", PACK)
    edit(stored, "to: shop", "to: shpo")
    assert re.search(r"map.yaml:\d+: there is no screen `shpo`.*`shop`", refusal("shop"))
    edit(stored, "version: 1", "version: 2")
    assert "it has version 2" in refusal("shop")
    before = (stored / "map.yaml").read_bytes()
    assert tapsight("explore", "--device", "sample", "--pack", stored, cwd=tmp_path).returncode == 2
    assert (stored / "map.yaml").read_bytes() == before


def test_what_was_found_before_a_crash_is_kept(tmp_path):
    found = ts.explore(game(fault="crash", fault_after=2), pack=tmp_path / "pack", save=False)
    assert (found.passed, found.run.stop) == (False, "crashed")
    assert list(ts.Pack(found.pack).to_dict()["map"]["screens"]) == ["title", "settings"]
