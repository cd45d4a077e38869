"""A pack for a real game, made through the page alone."""

import subprocess

from editing import Person, editor
from rigs.x11 import display

import tapsight as ts

PINGUS = "pingus --window --geometry 800x600 --disable-sound --disable-music --fps 15"
# For each screen: words that tell a person that it is there with their box, what marks it, and what leads on.
WAY = {
    "main menu": (("Story", 220, 260, 110, 40), (275, 278), (272, 346)),
    "sets": (("Halloween", 188, 228, 140, 30), (228, 242), (235, 147)),
    "levels": (("Jump", 144, 196, 130, 30), (200, 211), (240, 179)),
    "briefing": (("Save", 244, 445, 145, 30), (320, 430), (675, 443)),
}
IN_LEVEL = "Released", 214, 0, 90, 24


def build(me):
    for name, (sign, clue, onward) in WAY.items():
        me.waits_for(*sign)
        me.press("Name this screen")
        me.type("Name", name)
        me.click(*clue)
        me.sees("it says")
        me.sees("On this frame: Recognised")
        me.save()
        if name == "main menu":
            me.press("Forbid a button")
            me.click(400, 416)
            me.sees("Also forbid whatever says “Exit”")
            me.save()
        if name == "briefing":
            me.press("Box a counter")
            me.drag(500, 446, 60, 28)
            me.type("Name", "to save")
            me.sees("Reads 30")
            me.save()
        me.press("Back to the game")
        me.click(*onward)

    me.waits_for(*IN_LEVEL)
    me.press("Crop a template")
    me.drag(722, 540, 74, 54)
    me.type("Name", "controls")
    me.choose("What is it for?", "Only something to look for")
    me.sees("Found once")
    me.save()
    me.press("Name this screen")
    me.type("Name", "level")
    me.click(760, 566)
    me.sees("it shows controls")
    me.save()
    me.press("Write a skill")
    me.type("What would you tell a new tester?", "Give a penguin a job before it walks off a cliff.")
    me.save()

    me.press("Back to the game")
    me.press("Restart the game")
    me.press("Make a mission")
    me.type("Name", "start a level")
    for sign, _, onward in WAY.values():
        me.waits_for(*sign)
        me.click(*onward)
    me.waits_for(*IN_LEVEL)
    me.press("It has succeeded when")
    me.press("It is on this screen")
    me.choose("It has been to", "briefing")
    me.sees("Counts as success")
    me.press("Save and try")
    me.sees("Passed", ".reel")


def test_a_tester_builds_a_working_pack_for_pingus(page, tmp_path):
    folder = tmp_path / "pingus"
    with display("800x600x24") as screen:
        launch = f"env HOME={tmp_path} LC_ALL=C PATH={screen.env['PATH']} {PINGUS}"
        device = ["--device", f"x11:{screen.name}", "--launch", launch]
        with editor(folder, *device) as server:
            build(Person(page, server.url))
        for words in (["pack", "test", folder], ["play", *device, "--pack", folder, "--mission", "start-a-level"]):
            done = subprocess.run(["tapsight", *words], cwd=tmp_path, capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, done.stdout + done.stderr

    pack = ts.Pack(folder)
    assert pack.screens == ["main-menu", "sets", "levels", "briefing", "level"]
    assert pack.see(folder / "cases/briefing.png")["counters"] == {"to-save": 30}
    assert [hit["role"] for hit in pack.see(folder / "cases/main-menu.png")["hits"]] == ["forbidden"]
    assert list(pack.skills("level")) == ["screens/level"]
