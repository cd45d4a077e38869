"""Audits of lists in Chromium. Each also checks that no Buy button was pressed."""

import random

import pytest
from audit_lists import bag, browser, draw_icons, faults, page, plant, shop_rows, write

import tapsight as ts

slow = pytest.mark.slow
PHONE = (360, 640)


def test_the_display_is_checked_against_the_dom(tmp_path):
    rows = shop_rows(1, 22)
    # The page draws another price over one that the DOM has right.
    lie = """const style = document.head.appendChild(document.createElement("style"));
        style.textContent = `tr:nth-child(19) td:nth-child(4) { position: relative }
        tr:nth-child(19) td:nth-child(4)::after { content: "77"; position: absolute;
        inset: 6px 10px; background: #fff }`"""
    with browser() as show:
        found = ts.audit(show(page("table", rows, lie)), write(tmp_path / "master.csv", rows), read="both")
    [field] = [field for row in found.rows for field in row["fields"] if field["status"] != "matched"]
    assert (faults(found), field["shown"], field["data"]) == (
        [("different", rows[18]["name"])],
        "77",
        f"{rows[18]['price']:,}",
    )


@slow
def test_with_no_master_the_dom_is_the_master():
    rows = shop_rows(2, 14, "ja")
    with browser() as show:
        found = ts.audit(show(page("cards", rows)))
    assert found.passed and [row["name"] for row in found.rows] == [row["name"] for row in rows]


@slow
@pytest.mark.parametrize(
    ("shape", "language", "read", "phone"),
    [
        ("cards", "en", "auto", None),
        ("cards", "ja", "pixels", PHONE),
        ("table", "en", "pixels", None),
        ("grid", "ja", "both", None),
        ("uneven", "en", "pixels", None),
        ("narrow", "en", "pixels", PHONE),
        ("canvas", "en", "auto", None),
    ],
)
def test_planted_faults_are_found(tmp_path, shape, language, read, phone):
    rows = shop_rows(len(shape), 30, language)
    master, planted = plant(rows, 3, 8, "price")
    with browser(phone) as show:
        found = ts.audit(show(page(shape, rows, "scrollTo(0, 700)")), write(tmp_path / "master.csv", master), read=read)
    assert (faults(found), found.doubts) == (planted, [])


@slow
@pytest.mark.parametrize(("shape", "phone"), [("panel", None), ("cards", PHONE)])
def test_identical_rows_count_once_each(tmp_path, shape, phone):
    rows = shop_rows(4, 16)
    rows[8:8] = [rows[8]] * 14
    with browser(phone) as show:
        found = ts.audit(show(page(shape, rows)), write(tmp_path / "master.csv", rows[:8] + rows[9:]))
    assert (faults(found), len(found.matched), found.doubts) == ([("extra", rows[8]["name"])], 29, [])


@slow
@pytest.mark.parametrize("way", ["icons", "gallery"])
def test_a_grid_of_icons_and_counts(tmp_path, way):
    names, rng = draw_icons(tmp_path / "icons", 12), random.Random(1)
    rows = [{"icon": rng.choice(names), "count": rng.randrange(1, 300)} for _ in range(38)]
    master = [dict(row) for row in rows]
    master[5]["icon"], master[20]["count"] = next(name for name in names if name != rows[5]["icon"]), 301
    with browser() as show:
        shown = show(bag(tmp_path / "icons", rows))
        found = ts.audit(shown, write(tmp_path / "master.csv", master), **{way: tmp_path / "icons"})
    assert ([row["position"] for row in found.different], len(found.matched)) == ([6, 21], 36)


@slow
def test_a_slight_difference_is_never_a_match_and_a_smudge_never_a_difference(tmp_path):
    pairs = [("Potion", "P0tion"), ("Golden Bow", "Golden bow"), ("ボーナス", "ポーナス"), ("Hi-Ether", "Hi Ether")]
    pairs += [("Elixir+", "Elixir"), ("Mana Leaf", "ManaLeaf"), ("Bell 11", "Bell 17"), ("シャツ", "シヤツ")]
    rows = shop_rows(5, 16)
    master = [row | {"name": pair[0]} for row, pair in zip(rows[:8], pairs, strict=True)] + rows[8:]
    rows = [row | {"name": pair[1]} for row, pair in zip(rows[:8], pairs, strict=True)] + rows[8:]
    smudge = """const rows = document.querySelectorAll("tbody tr");
        rows[10].style.filter = "blur(5px)", rows[12].children[3].style.filter = "blur(2.5px)";"""
    with browser() as show:
        found = ts.audit(show(page("table", rows, smudge)), write(tmp_path / "master.csv", master), read="pixels")
    statuses = [row["status"] for row in found.rows]
    assert set(statuses[:8]) <= {"different", "unreadable"} and statuses[10] == "unreadable", str(found)
    assert set(statuses[8:]) == {"matched", "unreadable"}, str(found)


def test_a_look_alike_that_reads_as_what_fits_is_never_a_match(tmp_path):
    rows = shop_rows(7, 14)
    master = [dict(row) for row in rows]
    pairs = [
        ("stock", 105, "1O5"),
        ("stock", 11, "1l"),
        ("name", "Bell 11", "Bell 1l"),
        ("name", "Old Scroll", "Old Scr0ll"),
    ]
    for at, (column, right, drawn) in enumerate(pairs):
        master[at][column], rows[at][column] = right, drawn
    with browser() as show:
        found = ts.audit(show(page("table", rows)), write(tmp_path / "master.csv", master), read="pixels")
    assert [row["status"] == "matched" for row in found.rows] == [False] * 4 + [True] * 10, str(found)


@slow
def test_what_the_screen_adds_to_a_value_is_never_a_match(tmp_path):
    rows = shop_rows(6, 12)
    master = [dict(row) for row in rows]
    # The first price is spelt as the right one with the stock after it.
    rows[0]["price"], rows[0]["stock"], master[0]["price"], master[0]["stock"] = 377, 7, 37, 7
    pairs = [("Elixir", "Elixir+"), ("Hi Ether", "Hi-Ether"), ("Mr Bone", "Mr. Bone"), ("Wake Up", "Wake Up!")]
    for at, pair in enumerate(pairs, 1):
        master[at]["name"], rows[at]["name"] = pair
    with browser() as show:
        found = ts.audit(show(page("table", rows)), write(tmp_path / "master.csv", master), read="pixels")
    assert [row["status"] == "matched" for row in found.rows] == [False] * 5 + [True] * 7, str(found)
