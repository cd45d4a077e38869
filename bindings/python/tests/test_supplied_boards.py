import itertools
import json

import numpy as np
import pytest

import tapsight as ts


def test_letters_lists_and_arrays_give_the_same_board():
    kinds = [[0, 0, 1, 0], [2, 3, 2, 3]]
    for cells in ("AABA/CDCD", ["AABA", "CDCD"], ["A A B A\r\n", "CDCD\r\n", "\n"], kinds, np.array(kinds)):
        board = ts.Board(cells, origin=(100, 50), pitch=(40, 30))
        assert (str(board), board.rows, board.cols, board.box) == ("AABA\nCDCD", 2, 4, (80, 35, 160, 60))
        (swap,) = board.swaps()
        assert (swap.start, swap.end, swap.places) == ((220, 50), (180, 50), ((0, 3), (0, 2)))
        assert (swap.shape, swap.cleared, swap.certainty) == ("three", [(0, 0), (0, 1), (0, 2)], 1)


def test_cells_say_what_they_hold():
    (row,) = ts.Board([[1, "b", "[A]", "#", None, "?"]], names=["red", "blue"]).cells
    assert [cell.content for cell in row] == ["piece", "bonus", "locked", "obstacle", "hole", "unknown"]
    assert [cell.kind for cell in row] == [1, 1, 0, None, None, None]
    assert [cell.name for cell in row[1:4]] == ["blue", "red", None]
    assert [cell.movable for cell in row] == [True, True, False, False, False, False]


def test_rules_add_swaps_and_goals_rank_them():
    square = ts.Board("AAC/ABA")
    assert [swap.shape for swap in square.swaps()] == ["three", "three"]
    assert [swap.shape for swap in square.swaps(ts.Rules(squares=True))] == ["square", "three", "three"]
    board = ts.Board("AACA/DEFG/BBCB", names=["red", "blue"])
    assert [board.swaps(goals={goal: 2})[0].places[0][0] for goal in (0, "red", 1, "blue")] == [0, 0, 2, 2]
    assert board.swaps(goals={"red": 2})[0].gain == 2
    with pytest.raises(ts.InputError, match="green"):
        board.swaps(goals={"green": 1})


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        ([[0, 1], [0]], {}, "row 1 has 1 cells"),
        ([[0, -1]], {}, "r0c1"),
        ([[0, "AB"]], {}, "r0c1"),
        ([b"AB"], {}, "row 0 is b'AB'"),
        ([0, 1], {}, "row 0 is 0"),
        ([list("rrgr")], {}, "capitals"),
        ("AB/A!", {}, "row 1, column 1"),
        (itertools.repeat([0]), {}, "1 to 64"),
        ("AB", {"pitch": (0, 1)}, "pitch"),
    ],
)
def test_malformed_boards_name_the_place(cells, options, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.Board(cells, **options)


def test_a_board_with_no_frame_still_draws_itself_and_serialises():
    board = ts.Board("AABA/CDCD")
    picture = ts.Picture(board._repr_png_())
    assert picture.size == (192, 96) and picture.to_numpy().any()
    assert json.loads(board.to_json())["swaps"][0]["start"] == [3, 0]
