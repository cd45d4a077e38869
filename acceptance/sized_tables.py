"""Audits of any size, for limits.py."""

import json
import random
import zipfile
from collections.abc import Callable

from sized import MIB, Call, write

import tapsight as ts


def compared(master: str, rows: object = ({"name": "n1"},)) -> Call:
    write("rows.json", json.dumps(rows))
    return lambda: ts.audit(master=master, rows="rows.json", out="audit")


def master_bytes(size: int) -> Call:
    return compared(write("master.csv", "name,price\nn1,1\nn2,2", size))


def master_rows(count: int) -> Call:
    return compared(write("master.csv", "name\n" + "".join(f"n{at}\n" for at in range(count))))


def master_columns(count: int) -> Call:
    return audit(columns=count, letters=8)(200)


def master_gaps(cells: int) -> Call:
    """One row has a thousand fields, and the others one."""
    rows = [{"name": f"n{at}"} for at in range((cells - 1) // 1000)] + [{f"f{at}": 1 for at in range(999)}]
    return compared(write("master.json", json.dumps(rows)))


def workbook(rows: int, text: str, size: int = 0) -> Call:
    """Each row has a name and the same shared `text`. With a size, a part that nobody reads makes that up."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="a" Type="{office}/{{}}" Target="{{}}"/></Relationships>'
    cell, shared = '<c t="inlineStr"><is><t>{}</t></is></c>'.format, '<c t="s"><v>0</v></c>'
    head = f"<row>{cell('name')}{cell('b')}</row>"
    body = "".join(f"<row>{cell(f'n{at}')}{shared}</row>" for at in range(rows))
    parts = {
        "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets><sheet name="A" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/a.xml"),
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{head}{body}</sheetData></worksheet>",
    }
    with zipfile.ZipFile("master.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, part in parts.items():
            book.writestr(name, part)
        book.writestr("rest", bytes(max(0, size - sum(map(len, parts.values())))))
    return compared("master.xlsx")


def workbook_bytes(size: int) -> Call:
    return workbook(3, "a", size)


def workbook_text(mebibytes: int) -> Call:
    return workbook(mebibytes * 64, "a" * (MIB // 64 - 8))


def audit(columns: int, letters: int) -> Callable[[int], Call]:
    """The game's rows are in another order, and a third of them have a wrong cell."""

    def job(count: int) -> Call:
        chance = random.Random(0)
        rows = [{f"c{at}": "t" + chance.randbytes(letters // 2).hex() for at in range(columns)} for _ in range(count)]
        write("master.csv", "\n".join(map(",".join, [rows[0], *(row.values() for row in rows)])))
        return compared(
            "master.csv", [row | {"c1": "wrong"} if at % 3 == 0 else row for at, row in enumerate(rows[::-1])]
        )

    return job


def har(responses: int) -> Call:
    def entry(at: int) -> object:
        text = json.dumps({"items": [{"name": f"n{at}", "price": at}]})
        return {
            "request": {"url": f"http://game.test/list{at % (responses // 10)}?{at}"},
            "response": {"content": {"text": text}},
        }

    master = write("master.csv", "name,price\n" + "".join(f"n{at},{at}\n" for at in range(responses)))
    return compared(master, {"log": {"entries": [entry(at) for at in range(responses)]}})
