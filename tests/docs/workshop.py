"""The files that the manual's snippets name, made from the sample game."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import openpyxl
from audit_lists import sample_rows
from manual import BLOCKS, ROOT
from PIL import Image

import tapsight as ts

PACK = ROOT / "examples/sample-pack"
# What stands in for a phone. Its size, and the length of its list, keep the tests quick.
PHONE, LIST_ROWS = "sample@800x450", 8
# Each is saved as NAME.png.
SCREENS = ("title", "map", "level", "shop", "purchase", "offer", "won", "village", "inventory")
# Where the snippets expect the sample pack's templates.
SPRITES = {
    "play": ["play.png", "icons/play.png", "first-level.pictures/tap-play.png"],
    "settings": ["icons/settings.png"],
    "close": ["first-level.pictures/tap-close.png"],
    "level-1": ["buttons/level-1.png"],
    "hero": ["my-game/galleries/characters/hero.png"],
    **{name: [f"items/{name}.png"] for name in ("wood", "stone", "berry", "shield")},
}


def furnish(folder, redirect):
    for name in ("sample-pack", "playtest"):
        shutil.copytree(
            ROOT / "examples" / name, folder / "examples" / name, ignore=shutil.ignore_patterns("tapsight-*")
        )
    shutil.copytree(PACK, folder / "my-game")
    # The name that the editor gives the mission in docs/your-game.md.
    (folder / "my-game/missions/reach-the-shop.yaml").write_text("goal: Shop\nprefer: shop\nsuccess: {screen: shop}\n")
    for name in SCREENS:
        game = ts.SampleGame(start=name, stocked=name == "inventory")
        game.capture().save(folder / f"{name}.png")
        shutil.copy(folder / f"{name}.png", made(folder / f"first-level.pictures/{name}.png"))
    for name, places in SPRITES.items():
        for place in places:
            shutil.copy(PACK / f"templates/{name}.png", made(folder / place))
    Image.open(folder / "village.png").crop((114, 230, 344, 460)).save(folder / "villager.png")
    ts.Pack(folder / "my-game").keep(folder / "title.png", "title", text=False)
    write_master(folder / "items.xlsx")
    (folder / "pixel-8.json").write_text(json.dumps({"platformName": "Android"}))
    for block in BLOCKS:
        # A pack.yaml here would make a pack of the whole folder.
        if block.name and block.name != "pack.yaml":
            made(folder / block.name).write_text(redirect(block.text), encoding="utf-8")
    leave_runs(folder / "tapsight-runs")
    shutil.copytree(folder / "tapsight-runs/0002", folder / "rec")
    # With the models in place, `models fetch` has nothing to download.
    shutil.copytree(os.environ["TAPSIGHT_MODELS"], folder / "game-models", copy_function=os.symlink)
    commit(folder)


def made(path: Path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_master(path):
    rows, book = sample_rows(0, LIST_ROWS), openpyxl.Workbook()
    for row in [rows[0].keys(), *(row.values() for row in rows)]:
        book.active.append(list(row))
    book.save(path)


def leave_runs(folder):
    """A run with a swap, and two that go the same way, from which there is something to learn."""
    ts.play(f"{PHONE},start=level", pack=PACK, moves=1, text=False, out=folder / "0001")
    for number in (2, 3):
        labels = iter(["scroll down", 'tap "settings"', 'tap "back"'])

        def choose(offer, labels=labels):
            label = next(labels)
            return next(it["id"] for it in offer["candidates"] if it["label"] == label)

        ts.play(PHONE, pack=PACK, chooser=choose, steps=3, text=False, out=folder / f"000{number}")


def commit(folder):
    """A play-test is recorded only for a commit."""
    author = ["-c", "user.name=Reader", "-c", "user.email=reader@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "examples/playtest"], [*author, "commit", "-m", "Add a game"]):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
