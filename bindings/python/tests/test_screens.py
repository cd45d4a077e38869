import io
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import tapsight as ts

ITEMS = ["Iron sword", "Oak shield", "Healing potion", "Map of the north", "Lantern", "Rope and hook", "Silver key"]


def shop(coins=1200, scrolled=0, message=None):
    image = Image.new("RGB", (960, 540), (36, 52, 88))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(22)
    for row, item in enumerate(ITEMS):
        top = 90 + 70 * row - scrolled
        draw.rectangle((120, top, 840, top + 56), (225, 220, 200))
        draw.text((140, top + 16), f"{item}, sold by the smith", "black", font)
    draw.rectangle((0, 0, 960, 70), (20, 24, 40))
    draw.text((30, 22), "Village shop", "white", font)
    draw.text((820, 22), f"{coins:,}", "gold", font)
    if message:
        image = image.point(lambda value: value // 2)
        draw = ImageDraw.Draw(image)
        draw.rectangle((260, 170, 700, 370), "white")
        draw.text((480, 240), message, "black", font, "mm")
        draw.text((480, 330), "Cancel          OK", "navy", font, "mm")
    return image


def test_a_screen_is_known_through_counters_rescaling_and_jpeg():
    jpeg = io.BytesIO()
    shop(coins=87).resize((720, 405)).save(jpeg, "JPEG", quality=60)
    assert ts.same_screen(shop(), jpeg.getvalue()) is True
    assert ts.same_screen(ts.fingerprint(shop()), np.asarray(shop(coins=5)))


def test_dialogs_are_told_apart_by_their_text():
    buy, delete = shop(message="Buy the lantern for 40 coins?"), shop(message="Delete your saved game?")
    assert not ts.same_screen(shop(), buy)
    verdict = ts.fingerprint(buy).compare(delete)
    assert (bool(verdict), verdict.same, verdict.reason) == (False, False, "text")
    assert verdict.distance > 0.5
    assert verdict.evidence["layout"] > 0.7


def test_a_fingerprint_survives_every_stored_form():
    known = ts.fingerprint(shop())
    for opened in (ts.Fingerprint(bytes(known)), ts.Fingerprint(str(known)), pickle.loads(pickle.dumps(known))):
        assert opened == known
        assert opened.distance(shop()) == 0
    with pytest.raises(ts.InputError, match="cut off"):
        ts.Fingerprint(bytes(known)[:-9])


def test_a_diff_has_the_regions_the_scroll_and_a_picture():
    counted = ts.diff(shop(), shop(coins=87))
    [(x, y, width, height)] = counted.regions
    assert counted.same
    assert counted.scroll is None
    assert 800 <= x < x + width <= 900
    assert 10 <= y < y + height <= 60
    assert counted.regions == ts.changed_regions(shop(), shop(coins=87))
    assert counted.overlay().to_numpy()[y + height // 2, x + width // 2].tolist() != [20, 24, 40]
    assert ts.diff(shop(), shop(scrolled=93)).scroll == ts.scroll_offset(shop(), shop(scrolled=93)) == (0, -93)
    with pytest.raises(ts.InputError, match="960x540 and 480x270"):
        ts.scroll_offset(shop(), shop().reduce(2))


def test_the_watcher_ignores_a_counter_that_never_stops():
    watcher = ts.ScreenWatcher(restless=1)
    states = [watcher.feed(shop(coins=1111 * (1 + tick % 8)), tick / 10) for tick in range(20)]
    assert not any(state.settled for state in states[:10])
    assert states[-1].settled
    assert all(x > 750 and y < 70 for x, y, _, _ in watcher.restless_regions)
    black = np.zeros((540, 960, 3), np.uint8)
    assert ts.is_black(black)
    assert watcher.feed(black, 2).black
    watcher.acted(3)
    assert watcher.feed(black, 13).frozen
    with pytest.raises(ts.InputError, match="now is NaN"):
        watcher.feed(black, float("nan"))


def test_the_command_reports_by_status_json_and_overlay(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "tapsight", "diff", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    shop().save(tmp_path / "a.png")
    shop(coins=87).save(tmp_path / "b.png")
    shop(message="Leave the shop?").save(tmp_path / "c.png")
    same = run("a.png", "b.png")
    assert same.returncode == 0
    assert same.stdout.startswith("same screen")
    other = run("a.png", "c.png", "--json", "--overlay", "out.png")
    assert other.returncode == 1
    assert json.loads(other.stdout) == json.loads(ts.diff(tmp_path / "a.png", tmp_path / "c.png").to_json())
    assert Image.open(tmp_path / "out.png").size == (960, 540)
    missing = run("a.png", "gone.png")
    assert missing.returncode == 2
    assert "gone.png" in missing.stderr
