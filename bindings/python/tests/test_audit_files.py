"""An audit's files: masters as people save them, the game's rows as JSON and HAR, and the report."""

import base64
import csv
import datetime
import io
import json
import pickle
import subprocess
from html.parser import HTMLParser

import openpyxl
import pytest
from audit_lists import faults

import tapsight as ts

HEADER = ["ID", "名前", "Price", "Weight"]
CELLS = [[1, "鉄の剣", 1200, 4.5], [2, "Shield, oak", 85, 12.25], [3, 'The "Ring"', 15000, 0.5], [4, "Key", 7, 1]]
ROWS = [dict(zip(HEADER, row, strict=True)) for row in CELLS]


def text(rows=CELLS, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *rows])
    return out.getvalue()


def audit(tmp_path, contents, rows=ROWS, **options):
    master = tmp_path / "master"
    if isinstance(contents, openpyxl.Workbook):
        contents.save(master)
    else:
        master.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return ts.audit(master=master, rows=rows, out=tmp_path / "run", **options)


WIDE = str.maketrans("0123456789.", "０１２３４５６７８９．")
SAVINGS = {
    "clean": text(),
    "a mark": text().encode("utf-8-sig"),
    "UTF-16 with tabs": text(delimiter="\t").encode("utf-16"),
    "big-endian": ("\ufeff" + text()).encode("utf-16-be"),
    "old Mac lines": text(lineterminator="\r"),
    "all in quotes": text(quoting=csv.QUOTE_ALL),
    "Excel's hint": "sep=|\n" + text(delimiter="|"),
    "German": text(
        [[*row[:2], f"{row[2]:_}".replace("_", "."), str(row[3]).replace(".", ",")] for row in CELLS], delimiter=";"
    ),
    "a title": "Shop master,,,\nExported,2024-01-05,,\n,,,\n" + text(),
    "empty rows and columns": "\n\n"
    + text([["", *row, ""] for row in CELLS], ["", *HEADER, ""]).replace("\n", "\n,,,,,\n\n"),
    "full width": text().translate(WIDE),
    "money": text([[*row[:2], f"¥{row[2]:,}", row[3]] for row in CELLS]),
    "kept as text": text([[f'="{row[0]:03}"', f" {row[1]} ", *row[2:]] for row in CELLS]),
    "types, a heading and a total": text(
        [["int", "string", "int", "float"], ["Weapons"], *CELLS, ["Total", "", 16292]]
    ),
    "JSON": json.dumps({"items": ROWS}),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_master_reads_the_same_however_it_was_saved(tmp_path, saving):
    found = audit(tmp_path, SAVINGS[saving], [*ROWS[:3], ROWS[3] | {"Price": 8}])
    assert (faults(found), len(found.matched), found.checked) == ([("different", "Key")], 3, HEADER)


def test_another_encoding_is_named_and_the_error_says_how(tmp_path):
    with pytest.raises(ts.InputError, match="master: line 1 is not UTF-8.*--encoding"):
        audit(tmp_path, text().encode("cp932"))
    assert audit(tmp_path, text().encode("cp932"), encoding="Shift_JIS").passed


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        ("", {}, "it is empty"),
        ("name,price\n", {}, "no rows under its header"),
        ("Key,7\nRing,8\n", {}, "no header"),
        ("name,price\n\nOrb,free\nKey,7\nBow,8\n", {}, "line 1 or line 3 could name the columns"),
        ("name,n,n\nKey,7,1\nOrb,free,2\nBow,8,3\n", {}, "line 1 or line 3 could name the columns"),
        (text(), {"header": 9}, "no header on line 9"),
        ("name,price\nKey,7\nBow,8\nRing,1,200\n", {}, "line 4 has 3 cells"),
        ('name,price\nKey,7\n\n"Ring,8\nBow,9\n', {}, "line 4 opens a quote"),
        ("name;price\nKey;7\nRing;1.200\n", {}, "line 3: 1.200 could be decimals or thousands"),
        (text().encode("utf-16-le"), {}, "--encoding"),
        (text(), {"encoding": "klingon"}, "no encoding"),
        (text(), {"key": "Code"}, 'no column "Code": the columns are "ID"'),
        (text(), {"from_": {"Price": "cots"}}, 'rows: there is no column "cots"'),
        (text(), {"regoin": [0, 0, 9, 9]}, "unknown field `regoin`"),
        (text(), {"region": [0, 200, 720, 900]}, "in percent"),
        ("a,b\n" + "1," * 2000, {}, "over the limit"),
        (b"\xd0\xcf\x11\xe0rest", {}, "old XLS file, or has a password"),
        (b"PK\x03\x04rest", {}, "damaged"),
        ("colour,size\nred,71\nblue,72\n", {}, "share no column"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, contents, options, message):
    with pytest.raises(ts.InputError, match=message):
        audit(tmp_path, contents, **options)


def test_another_currency_in_the_games_rows_is_a_difference(tmp_path):
    rows = [{"name": "Key", "price": "€7"}, {"name": "Bow", "price": 9}]
    assert faults(audit(tmp_path, "name,price\nKey,$7\nBow,$9\n", rows)) == [("different", "Key")]


def test_what_is_left_out_and_may_be_a_row_is_named(tmp_path):
    master = "Shop\nOrb,rare,free,light\n\n" + text([*CELLS, ["", "Bow"]])
    with pytest.raises(ts.InputError, match="give --header 2 or --header 4"):
        audit(tmp_path, master)
    [note] = audit(tmp_path, master, header=4).to_dict()["notes"]
    assert note.endswith('line 2 ("Orb"), line 9 ("Bow")')


def workbook():
    book = openpyxl.Workbook()
    for row in [["Version", "Change"], ["first", "Prices went up"]]:
        book.active.append(row)
    sheet = book.create_sheet("Shop")
    for row in [["Shop master"], [], ["Group", "Name", "Terms"], [None, None, "Price", "Off", "Until"]]:
        sheet.append(row)
    sheet.append(["Arms", "Sword", 4.989, 0.15, datetime.date(2024, 1, 5)])
    sheet.append([None, "Bow", 0.1 + 0.2, 0.07, datetime.date(2024, 12, 31)])
    for merged in ["A1:E1", "A3:A4", "B3:B4", "C3:E3", "A5:A6"]:
        sheet.merge_cells(merged)
    sheet["C5"].number_format, sheet["D5"].number_format, sheet["D6"].number_format = '"$"#,##0.00', "0%", "0%"
    return book


SHOP = [
    {"Group": "Arms", "Name": "Sword", "Price": "$4.99", "Off": "15%", "Until": "2024/1/5"},
    {"Group": "Arms", "Name": "Bow", "Price": 0.3, "Off": 7, "Until": "2024-12-31"},
]


def test_a_workbook_is_read_as_a_spreadsheet_shows_it(tmp_path):
    found = audit(tmp_path, workbook(), SHOP)
    assert (found.passed, found.checked, [row["line"] for row in found.rows]) == (True, list(SHOP[0]), [5, 6])
    with pytest.raises(ts.InputError, match='no sheet "Stock": the sheets are "Sheet", "Shop"'):
        audit(tmp_path, workbook(), SHOP, sheet="Stock")


def test_a_formula_counts_by_its_saved_result_and_one_with_none_is_named(tmp_path):
    import zipfile

    book = workbook()
    book["Shop"]["C6"] = "=0.1+0.2"
    with pytest.raises(ts.InputError, match="cell C6 has a formula whose result was not saved"):
        audit(tmp_path, book, SHOP)
    assert audit(tmp_path, book, SHOP, fields=["name", "off"]).checked == ["Name", "Off"]
    saved = io.BytesIO()
    with zipfile.ZipFile(tmp_path / "master") as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"</f><v />", b"</f><v>0.3</v>").replace(b"<v></v>", b"<v>0.3</v>")
            )
    assert audit(tmp_path, saved.getvalue(), SHOP).passed


def test_rows_come_from_the_pages_of_a_har_file_under_other_names(tmp_path):
    def entry(url, body, status=200):
        content = {"text": base64.b64encode(json.dumps(body).encode()).decode(), "encoding": "base64"}
        return {"request": {"url": f"https://game.example/{url}"}, "response": {"status": status, "content": content}}

    wares = [{"title": name, "cost": {"gold": price}} for _, name, price, _ in CELLS]
    wares[1]["cost"]["gold"], wares[3]["title"] = 86, "Kay"
    first, second = ({"data": {"wares": part}} for part in (wares[:2], wares[2:]))
    entries = [
        entry("news", [{"title": "Welcome"}]),
        entry("shop?page=1&key=hunter2", first),
        entry("shop?page=2", {"data": {"wares": [{"title": "Oops"}]}}, 500),
        entry("shop?page=2", second),
        entry("shop?page=1&again", first),
    ]
    (tmp_path / "game.har").write_text(json.dumps({"log": {"entries": entries}}))
    found = audit(tmp_path, text(), tmp_path / "game.har")
    assert faults(found) == [("different", "Key"), ("different", "Shield, oak")]
    assert (found.checked, found.unchecked) == (["名前", "Price"], ["ID", "Weight"])
    assert "hunter2" not in found.report.read_text() + str(found.to_dict())
    keyed = audit(tmp_path, text(), tmp_path / "game.har", key="名前", at="shop", from_={"price": "cost.gold"})
    assert faults(keyed) == [("different", "Shield, oak"), ("extra", "Kay"), ("missing", "Key")]


def test_identical_rows_count_each_in_any_order(tmp_path):
    found = audit(tmp_path, text([*CELLS, CELLS[3], CELLS[3]]), [ROWS[3], ROWS[0], *ROWS])
    assert faults(pickle.loads(pickle.dumps(found))) == [("extra", "鉄の剣"), ("missing", "Key")]


def test_text_stays_text_in_the_report(tmp_path):
    names = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "a;=2+2", '<img src=x onerror="alert(1)">', "</table><script>"]
    found = audit(
        tmp_path, text([[name, -5] for name in names], ["=name", "<b>"]), [{"=name": name, "<b>": -6} for name in names]
    )
    cells = [cell for row in csv.reader(found.report.with_suffix(".csv").open(encoding="utf-8-sig")) for cell in row]
    assert {"'=1+1", "a;'=2+2", "-5"} <= set(cells)
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-5", "-6"}
    tags, texts, parser = set(), set(), HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.add
    parser.feed(found.report.read_text())
    assert set(names) <= texts and not tags & {"img", "script"}


def test_the_command_takes_a_file_of_version_1_and_keeps_an_earlier_report(tmp_path):
    def run(*arguments):
        return subprocess.run(["tapsight", "audit", *arguments], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/master.csv").write_text(text())
    (tmp_path / "shop/rows.json").write_text(json.dumps(ROWS))
    (tmp_path / "short.json").write_text(json.dumps(ROWS[1:]))
    (tmp_path / "shop/audit.yaml").write_text("version: 1\nmaster: master.csv\nrows: rows.json\nkey: [ID]\n")
    assert run("shop/audit.yaml", "--out", "run").returncode == 0
    short = run("shop/audit.yaml", "--out", "run", "--rows", "short.json")
    assert (short.returncode, short.stdout.splitlines()[0]) == (1, 'missing "鉄の剣" (line 2)')
    assert "missing" not in (tmp_path / "run/earlier/0001/audit.csv").read_text()
    (tmp_path / "shop/audit.yaml").write_text("master: master.csv\ndetial: true\n")
    slip = run("shop/audit.yaml")
    assert slip.returncode == 2 and "audit.yaml:2" in slip.stderr and "Did you mean `detail`" in slip.stderr
    (tmp_path / "shop/audit.yaml").write_text("")
    assert "audit.yaml: it is empty" in run("shop/audit.yaml", "--device", "sample").stderr
    assert "needs a device" in run("--master", "shop/master.csv").stderr
