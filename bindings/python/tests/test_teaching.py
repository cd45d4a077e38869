"""Teaching a board, on a small game that the reader gets wrong unaided."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import tapsight as ts

STORED = Path(__file__).parent / "stored/taught-v1"
# A and B differ by a small dot alone, and # is a stone that is scattered like a kind.
COLOURS = {"A": "#d83030", "B": "#d83030", "C": "#30b040", "D": "#3060e0", "E": "#e0c020", "#": "#a050d0"}


def deal(seed, rows=7, cols=7):
    dice, cells = random.Random(seed), {}
    for row, col in np.ndindex(rows, cols):
        lined = {cells.get((row - 1, col)), cells.get((row, col - 1))}
        twice = {cells.get((row - 2, col)), cells.get((row, col - 2))}
        cells[row, col] = dice.choice([mark for mark in COLOURS if mark not in lined & twice])
    return ["".join(cells[row, col] for col in range(cols)) for row in range(rows)]


def painted(rows, size=(480, 360)):
    image = Image.new("RGB", (1440, 1080), "#203040")
    draw, pitch = ImageDraw.Draw(image), 1080 / (len(rows) + 2)
    for row, col in np.ndindex(len(rows), len(rows[0])):
        x, y, mark = 720 + (col + 0.5 - len(rows[0]) / 2) * pitch, (row + 1.5) * pitch, rows[row][col]
        ground = "#405060" if (row + col) % 2 else "#506070"
        draw.rectangle((x - pitch / 2, y - pitch / 2, x + pitch / 2, y + pitch / 2), ground)
        draw.circle((x, y), pitch * 0.4, COLOURS[mark])
        draw.circle((x, y), pitch * 0.12, "#a02020" if mark == "B" else COLOURS[mark])
    return image.resize(size, Image.Resampling.BOX)


def marks(board):
    return ["".join(cell.name or "?" if cell.movable else "#" for cell in row) for row in board.cells]


def first(rows, mark):
    return divmod("".join(rows).index(mark), len(rows[0]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("taught"), deal(0)
    lesson = ts.Pack.create(folder).teach(painted(rows))
    lesson.mark(*first(rows, "#"), "obstacle")
    for kind in "ABCDE":
        board = lesson.mark(*first(rows, kind), kind=kind)
    assert marks(board) == rows
    lesson.save()
    return folder


@pytest.mark.parametrize("size", [(320, 240), (480, 360), (1280, 960)])
def test_one_mark_a_look_holds_on_other_boards_at_other_sizes(folder, size):
    pack = ts.Pack(folder)
    for seed in range(1, 5):
        rows = deal(seed, 6 + seed % 3, 8)
        image = painted(rows, size)
        unaided = ts.read_board(image)
        assert unaided.cells[first(rows, "#")[0]][first(rows, "#")[1]].movable
        assert marks(pack.read_board(image)) == rows


def test_the_command_line_a_zip_and_a_tracking_reader_are_taught_too(folder, tmp_path):
    rows = deal(9)
    painted(rows).save(tmp_path / "shot.png")
    archive = shutil.make_archive(tmp_path / "pack", "zip", folder)
    done = subprocess.run(
        ["tapsight", "board", tmp_path / "shot.png", "--pack", archive, "--json"], capture_output=True
    )
    board = json.loads(done.stdout)["board"]
    read = [["#" if cell["kind"] is None else board["names"][cell["kind"]] for cell in row] for row in board["cells"]]
    assert ["".join(row) for row in read] == rows
    reader = ts.Pack(folder).board_reader((480, 360))
    assert [marks(reader.read(painted(deal(seed)))) for seed in (1, 2, 1)] == [deal(seed) for seed in (1, 2, 1)]


def test_play_keeps_off_a_kind_that_was_marked_as_an_obstacle(tmp_path):
    game = ts.SampleGame(1, start="board", size=(640, 360))
    screen = game.capture()
    best = ts.read_board(screen).swaps()[0]
    lesson = ts.Pack.create(tmp_path / "pack").teach(screen)
    board = lesson.mark(*best.cleared[0], "obstacle")
    assert 3 <= str(board).count("#") < 30
    run = ts.play(game, pack=lesson.save(), moves=1, out=tmp_path / "run")
    assert run.steps[0].effect == "accepted"
    cells = run.steps[0].to_dict()["before"]["board"]["cells"]
    assert sum(cell["content"] == "obstacle" for row in cells for cell in row) == str(board).count("#")


@pytest.mark.parametrize("size", [(640, 360), (960, 540), (1280, 720)])
def test_a_mark_reaches_twins_that_are_drawn_between_pixels(tmp_path, size):
    screen = ts.SampleGame(0, start="board", size=size).capture()
    seen = ts.read_board(screen)
    marked = ts.Pack.create(tmp_path).teach(screen).mark(0, 1, "obstacle")
    for before, after in zip(sum(seen.cells, ()), sum(marked.cells, ()), strict=True):
        if before.content == "piece":
            assert (after.content == "obstacle") == (before.kind == seen.cells[0][1].kind)


def test_screens_with_no_board_still_have_none(tmp_path):
    def shot(start):
        game = ts.SampleGame(1, start=start, size=(640, 360))
        game.settle()
        return game.capture()

    level = shot("level")
    lesson = ts.Pack.create(tmp_path).teach(level)
    lesson.grid(lesson.board.box, lesson.board.rows, lesson.board.cols)
    pack = lesson.save()
    assert pack.read_board(level).swaps()
    for start in "title", "map", "pause", "won", "lost", "shop", "items", "inventory":
        assert pack.read_board(shot(start)) is None, start


def test_other_art_is_read_as_it_is_unaided(tmp_path):
    shots = [ts.SampleGame(1, start="board", size=(640, 360), style=style).capture() for style in ts.SampleGame.STYLES]
    pack = ts.Pack.create(tmp_path).teach(shots[0]).save()
    for shot in shots[1:]:
        taught, unaided = ({swap.places for swap in read(shot).swaps()} for read in (pack.read_board, ts.read_board))
        assert taught == unaided


def test_a_dragged_grid_is_snapped_and_keeps_its_bounds(tmp_path):
    rows = deal(3, 8, 8)
    lesson = ts.Pack.create(tmp_path).teach(painted(rows))
    board = lesson.grid((99, 33, 212, 220), 6, 6)
    assert board.box == pytest.approx((96, 36, 216, 216), abs=1.5)
    read = lesson.save().read_board(painted(deal(4, 8, 8), (960, 720)))
    assert read.box == pytest.approx((192, 72, 432, 432), abs=4)


def test_teaching_a_frame_again_goes_on_from_its_lesson(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    rows = deal(0)
    lesson = ts.Pack(tmp_path).teach(painted(rows))
    assert marks(lesson.board) == rows
    lesson.mark(*first(rows, "C"), "locked", kind="C")
    board = lesson.save().read_board(painted(deal(1)))
    assert len(list((tmp_path / "boards").iterdir())) == 2
    assert sum(cell.content == "locked" and cell.name == "C" for row in board.cells for cell in row) == "".join(
        deal(1)
    ).count("C")


def test_marks_that_make_no_sense_are_refused_and_not_kept(tmp_path):
    lesson = ts.Pack.create(tmp_path).teach(painted(deal(0)))
    for words, cause in [
        (lambda: lesson.mark(7, 0, kind="A"), "r7c0: the board has 7 rows"),
        (lambda: lesson.mark(0, 0), "needs the name of its kind"),
        (lambda: lesson.mark(0, 0, "red"), "kind="),
        (lambda: lesson.mark(0, 0, "hole", kind="A"), "takes no kind"),
        (lambda: lesson.grid((400, 0, 300, 300), 7, 7), "must lie in the frame"),
        (lambda: lesson.grid((0, 0, 300, 300), 2, 7), "2 rows"),
    ]:
        with pytest.raises(ts.InputError, match=cause):
            words()
    odd = 'あか "#1": [x]'
    lesson.mark(0, 0, kind=odd)
    assert lesson.save().read_board(painted(deal(0))).cells[0][0].name == odd
    with pytest.raises(ts.InputError, match="call `grid` first"):
        ts.Pack(tmp_path).teach(Image.new("RGB", (200, 200))).mark(0, 0, "hole")


def test_a_save_that_is_cut_short_or_a_damaged_lesson(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (text,) = (tmp_path / "boards").glob("*.yaml")
    text.write_text(text.read_text().replace('kinds: ["', "kinds: [] #"))
    with pytest.raises(ts.PackError, match=r"boards/board-\w+\.yaml: `kinds` has no name"):
        ts.Pack(tmp_path)
    text.unlink()
    assert ts.Pack(tmp_path).to_dict()["lessons"] == []


def test_a_pack_of_version_1_still_teaches_and_passes():
    pack = ts.Pack(STORED)
    assert marks(pack.read_board(painted(deal(5)))) == deal(5)
    assert [case["passed"] for case in pack.test().cases] == [True, True]


@pytest.mark.parametrize("size", [(640, 360), (960, 540)])
def test_a_mark_reaches_twins_that_lie_a_fraction_of_a_pixel_off(tmp_path, size):
    game = ts.SampleGame(1, start="board", size=size)
    game.settle()
    lesson = ts.Pack.create(tmp_path).teach(game.capture())
    kind = lesson.board.cells[7][4].kind
    twins = {cell.place for row in lesson.board.cells for cell in row if (cell.content, cell.kind) == ("piece", kind)}
    board = lesson.mark(7, 4, "obstacle")
    assert len(twins) > 5
    assert {board.cells[row][col].content for row, col in twins} == {"obstacle"}
