"""Templates through Python and the command line. The matching itself is tested in Rust."""

import io
import json
import subprocess

import numpy as np
import pytest
from PIL import Image

import tapsight as ts


def icon(seed):
    colours = np.random.default_rng(seed).integers(0, 256, (5, 5, 3), np.uint8)
    return colours.repeat(8, axis=0).repeat(8, axis=1)


GEM, COIN = icon(1), icon(2)


@pytest.fixture
def screen():
    """Two gems, a greyed gem and a coin."""
    pixels = np.full((200, 320, 3), 40, np.uint8)
    greyed = np.asarray(Image.fromarray(GEM).convert("L").convert("RGB"))
    for x, image in [(20, GEM), (90, GEM), (160, greyed), (230, COIN)]:
        pixels[60:100, x : x + 40] = image
    return pixels


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "絵/shop").mkdir(parents=True)
    ts.Picture(GEM).save(tmp_path / "絵/gem.PNG")
    ts.Picture(COIN).save(tmp_path / "絵/shop/コイン.png")
    for ignored in ("notes.txt", "._gem.png"):
        (tmp_path / "絵" / ignored).write_text("no picture")
    return tmp_path / "絵"


def lefts(hits):
    return sorted(hit.box[0] for hit in hits)


def test_hits_and_options(screen):
    gem = ts.Template(GEM)
    first = gem.find(screen)
    assert (first.box, first.center, first.score, first.scale) == ((20, 60, 40, 40), (40, 80), 1, 1)
    assert lefts(gem.find_all(screen)) == lefts(gem.find_all(screen, 1, threshold=1)) == [20, 90]
    assert lefts(gem.find_all(screen, region=(80, 0, 500, 500))) == [90]
    assert lefts(gem.find_all(screen, ignore_color=True)) == [20, 90, 160]
    assert gem.find_all(screen, scale=(1.5, 2)) == [] and gem.find(screen, 0.6) is None


def test_a_rescaled_jpeg_stream(screen):
    jpeg = io.BytesIO()
    Image.fromarray(screen).resize((256, 160), Image.Resampling.BICUBIC).save(jpeg, "JPEG", quality=70)
    hits = ts.Template(GEM).find_all(jpeg.getvalue())
    assert lefts(hits) == [16, 72] and hits[0].scale == pytest.approx(0.8, abs=0.02)


def test_a_near_miss_and_overlays(screen):
    gem = ts.Template(GEM)
    miss = gem.near_miss(screen, region=(140, 0, 180, 200))
    assert (miss.reason, miss.place.box) == ("color", (160, 60, 40, 40)) and gem.near_miss(screen) is None
    for findings, x in [(miss, 160), (gem.find_all(screen), 90), (ts.TemplateSet({"c": COIN}).find_all(screen), 230)]:
        drawn = ts.draw_hits(screen, findings).to_numpy()
        assert (drawn[99, x] != screen[99, x]).any() and (drawn[150:] == 40).all()


def test_a_folder_and_a_matcher(screen, folder):
    templates = ts.TemplateSet(folder)
    assert templates.names == ["gem", "shop/コイン"] and templates["gem"].size == (40, 40)
    hits = templates.find_all(screen)
    assert {name: lefts(found) for name, found in hits.items()} == {"gem": [20, 90], "shop/コイン": [230]}
    matcher = ts.Matcher(templates)
    assert matcher.find_all(screen) == hits and matcher.scale == 1
    screen[:, :150] = 40
    assert matcher.find_any(screen) == ("shop/コイン", hits["shop/コイン"][0])


def test_linked_folders_are_read_and_a_circle_ends(folder):
    (game := folder.parent / "game").mkdir()
    (game / "shared").symlink_to(folder / "shop")
    (folder / "shop/back").symlink_to(game)
    assert ts.TemplateSet(game).names == ["shared/コイン"]


def test_errors_name_their_cause(screen, folder):
    clear = np.zeros((9, 9, 4), np.uint8)
    with pytest.raises(ts.InputError, match="ghost: .*fully transparent"):
        ts.TemplateSet({"gem": ts.Template(GEM), "ghost": clear})
    for options, words in [
        ({"region": (5, 5, 0, 0)}, "empty"),
        ({"scale": "big"}, "a number"),
        ({"scale": 0}, "between"),
    ]:
        with pytest.raises(ts.InputError, match=words):
            ts.Template(GEM).find_all(screen, **options)
    ts.Picture(GEM).save(folder / "gem.bmp")
    with pytest.raises(ts.InputError, match='two templates are named "gem"'):
        ts.TemplateSet(folder)
    ts.Picture(clear).save(folder / "ghost.png")
    with pytest.raises(ts.InputError, match="ghost.png: .*fully transparent"):
        ts.TemplateSet(folder)
    (folder / "empty").mkdir()
    for name in ("empty", "missing"):
        with pytest.raises(ts.InputError, match=name):
            ts.TemplateSet(folder / name)


def test_the_find_command(screen, folder):
    def find(words):
        done = subprocess.run(["tapsight", "find", *words.split()], cwd=folder.parent, capture_output=True, text=True)
        return done.returncode, done.stdout or done.stderr

    ts.Picture(screen).save(folder.parent / "s.png")
    status, out = find("絵/gem.PNG s.png --json --overlay drawn.png")
    assert status == 0 and json.loads(out)["hits"][1] == {"box": [90, 60, 40, 40], "score": 1, "scale": 1}
    assert ts.Picture(folder.parent / "drawn.png").size == (320, 200)
    status, out = find("絵/gem.PNG s.png --region 140,0,180,200 --json")
    assert status == 1 and json.loads(out)["near_miss"]["reason"] == "color"
    assert find("絵 s.png --scale 0.9..1.1")[1].endswith("shop/コイン: (230, 60, 40, 40) score 1.00 scale 1.00\n")
    assert find("絵 s.png --scale 2") == (1, "not found\n")
    for words, cause in [("none.png s.png", "none.png"), ("絵 s.png --threshold 2", "threshold")]:
        status, out = find(words)
        assert status == 2 and cause in out
