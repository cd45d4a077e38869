"""The editor's page on screenshots and runs of the sample game."""

import shutil
import subprocess

import pytest
from editing import Person, contents, editor
from playwright.sync_api import expect
from wrong_models import PACK

import tapsight as ts

SIZE = 640, 360
PASTE = """(bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


@pytest.fixture
def shoot(tmp_path):
    """Saves a screenshot, and gives its path and the boxes of its elements."""

    def shoot(start, seed=0, size=SIZE, **options):
        game, path = ts.SampleGame(seed, size=size, start=start, **options), tmp_path / f"{start}-{seed}-{size[0]}.png"
        game.settle()
        game.capture().save(path)
        return path, {element["name"]: element["box"] for element in game.truth().elements}

    return shoot


def cases_pass(folder):
    done = subprocess.run(["tapsight", "pack", "test", folder], cwd=folder.parent, capture_output=True, text=True)
    return done.returncode == 0


def shot(page, case):
    return page.get_by_title(f"cases/{case}.png")


def test_each_change_is_shown_on_the_saved_frames_and_can_be_taken_back(page, shoot, tmp_path):
    folder, (title, _), (level_map, boxes), (offer, _) = tmp_path / "new", shoot("title"), shoot("map"), shoot("offer")
    with editor(folder, title, "--no-text") as server:
        me = Person(page, server.url)
        for name, show in [
            ("title", lambda: None),
            ("offer", lambda: me.open("Open a screenshot", offer)),
            ("map", lambda: page.evaluate(PASTE, list(level_map.read_bytes()))),
        ]:
            show()
            me.sees("No name yet")
            me.press("Name this screen")
            me.type("Name", name)
            me.save()
            me.sees(f"Screen{name}")

        before = contents(folder)
        me.press("Crop a template")
        me.drag(*boxes["settings"])
        me.type("Name", "<b>Gear</b>")
        expect(shot(page, "title")).to_contain_text("Found once")
        expect(shot(page, "offer")).to_contain_text("Nearly: in other colours")
        assert contents(folder) == before
        me.save()
        assert [hit["name"] for hit in ts.Pack(folder).see(title, text=False)["hits"]] == ["b-gear-b"]
        made = contents(folder)
        assert sorted(made) == sorted([*before, "templates/b-gear-b.png"])

        me.press("Name this screen")
        me.type("Name", "menu")
        me.drag(*boxes["settings"])
        expect(shot(page, "map")).to_contain_text("Would be renamed")
        me.press("Cancel")

        me.press("b-gear-b")
        page.locator("form").get_by_role("button", name="Remove", exact=True).click()
        me.sees("removed the template", ".notices")
        assert "templates/b-gear-b.png" not in contents(folder) and cases_pass(folder)
        for press, expected in [("Undo", made), ("Undo", before), ("Redo", made)]:
            me.press("Close")
            me.press(press)
            me.sees(": ", ".notices")
            assert contents(folder) == expected


def test_a_step_of_a_run_and_a_folder_of_sprites(page, tmp_path):
    run, folder, sprites = tmp_path / "run", tmp_path / "new", tmp_path / "art"
    ts.play("sample@360x640", pack=PACK, workflow="smoke", text=False, out=run)
    (sprites / "Map UI").mkdir(parents=True)
    shutil.copy(PACK / "templates/shop.png", sprites / "Map UI/Shop.PNG")
    shutil.copy(PACK / "templates/gift.png", sprites)
    (sprites / "broken.png").write_text("no picture")
    with editor(folder, run, "--no-text") as server:
        me = Person(page, server.url)
        me.sees("Step 1", ".reel")
        me.open("Open a run", run)
        me.press("Next")
        me.sees("Step 2", ".reel")
        for way, words in [("Templates: buttons and icons", "1 of 2 found"), ("Pieces of the board", "No board")]:
            me.press("Import sprites")
            me.open("Choose a folder", sprites)
            me.sees("broken.png")
            me.choose("Import them as", way)
            me.sees(words)
            me.save()
    names = [f"{kind}/{name}.png" for kind in ("pieces", "templates") for name in ("gift", "map-ui-shop")]
    assert sorted(contents(folder)) == ["pack.yaml", *names]


def test_a_character_is_named_and_known_at_another_size(page, shoot, tmp_path):
    folder, (village, boxes), (large, large_boxes) = (
        tmp_path / "new",
        shoot("village"),
        shoot("village", size=(960, 540)),
    )
    with editor(folder, village, "--no-text") as server:
        me = Person(page, server.url)
        me.press("Name a character")
        me.drag(*boxes["1002-bruno"])
        me.type("Name", "Bruno")
        me.sees("Found bruno")
        me.save()
    gallery = ts.Pack(folder).gallery("characters")
    assert gallery.identify(large, box=large_boxes["1002-bruno"]).name == "bruno"
    assert gallery.identify(large, box=large_boxes["1001-mira"]) is None


def test_a_board_is_taught_by_dragging_its_grid_and_marking_a_cell(page, shoot, tmp_path):
    folder, (level, _) = tmp_path / "new", shoot("board")
    board = ts.read_board(level)
    cells = [cell for row in board.cells for cell in row if cell.content == "piece"]
    alike = [cell.center for cell in cells if cell.kind == cells[0].kind]
    with editor(folder, level, "--no-text") as server:
        me = Person(page, server.url)
        me.press("Teach the board")
        me.sees("every cell read")
        me.press("Place the grid")
        x, y, width, height = board.box
        me.drag(x + width / 2, y + height / 2, 40, 40)
        me.drag(x, y, width, height)
        me.press("Mark cells")
        me.choose("The cell that I click is", "An obstacle")
        me.click(*alike[0])
        me.sees("1 correction")
        me.save()
    taught = ts.Pack(folder).read_board(level)
    obstacles = [cell.center for row in taught.cells for cell in row if cell.content == "obstacle"]
    assert all(any(abs(x - u) + abs(y - v) < 10 for u, v in obstacles) for x, y in alike) and cases_pass(folder)


def test_a_form_removes_nothing_in_use_and_writes_over_no_outside_edit(page, tmp_path):
    folder = shutil.copytree(PACK, tmp_path / "pack")
    skill = folder / "common/basics.md"
    with editor(folder, "--no-text") as server:
        me = Person(page, server.url)
        me.press("gift")
        page.locator("form").get_by_role("button", name="Remove", exact=True).click()
        me.sees("still used by the screen offer", ".notices")
        me.press("common/basics")
        me.type("What would you tell a new tester?", "From the page.")
        page.once("dialog", lambda question: question.dismiss())
        me.press("gift")
        expect(page.locator("textarea")).to_have_value("From the page.")
        skill.write_text("From a text editor.\n")
        me.sees("changed outside the page")
        page.get_by_role("button", name="Save", exact=True).click()
        me.sees("was not written over", ".notices")
    assert skill.read_text() == "From a text editor.\n"
