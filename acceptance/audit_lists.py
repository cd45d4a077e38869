"""Lists whose rows are known, for audits: the sample game's, and pages of many shapes in Chromium."""

import base64
import csv
import html
import json
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

import tapsight as ts

Row = dict[str, Any]
Fault = tuple[str, str]

WORDS = {
    "en": (
        "Iron Silver Golden Ancient Frost Ember Storm Forest Lunar Coral Royal Shadow Mystic Holy Wild Crystal",
        "Sword Shield Ring Potion Bow Helm Cloak Staff Amulet Boots Dagger Scroll Lance Gloves Orb Hammer",
    ),
    "ja": (
        "鉄の 銀の 黄金の 古代の 氷の 炎の 嵐の 森の 月光の 深海の 王家の 闇の 神秘の 聖なる 勇者の 水晶の",
        "剣 盾 指輪 ポーション 弓 兜 マント 杖 お守り ブーツ 短剣 巻物 ランス グローブ オーブ ハンマー",
    ),
}
KINDS = {"en": ["Common", "Rare", "Epic", "Legend"], "ja": ["ノーマル", "レア", "激レア", "伝説"]}
PHRASES = [
    "Forged in the north.",
    "It hums at night.",
    "A gift from the guild.",
    "Handle it with care.",
    "Never rusts.",
]

STYLE = """
body { margin: 0; font: 17px "DejaVu Sans", "VL PGothic", sans-serif; background: #20242e; color: #eee }
header, footer { position: sticky; padding: 14px; background: #3a2f66; font-size: 21px; z-index: 2 }
header { top: 0 } footer { bottom: 0 }
h2 { position: sticky; top: 52px; margin: 0; padding: 6px 14px; background: #111; font-size: 14px; color: #9cf }
.row { display: flex; align-items: center; gap: 14px; margin: 8px; padding: 12px; background: #333a4a }
.row { border-radius: 8px } .row div { flex: 1 }
small { display: block; color: #aab; font-size: 14px; margin-top: 4px }
.price { color: #fd6; width: 84px; text-align: right } button { font: inherit; padding: 6px 10px }
.grid { display: grid; grid-template-columns: repeat(3, 1fr) }
.grid .row { flex-direction: column; gap: 6px; text-align: center; font-size: 15px } .grid .price { text-align: center }
.grid i { width: 56px; height: 56px; border-radius: 12px; background: #58a }
table { width: 100%; border-collapse: collapse; background: #fff; color: #111; font-size: 15px }
th { position: sticky; top: 0; background: #ccd; text-align: left }
th, td { padding: 6px 10px; border-bottom: 1px solid #ddd }
td:nth-child(n + 4) { text-align: right }
main { height: 330px; margin: 0 30px; overflow-y: auto }
"""

# As a game draws a list: over scenery that stays, with no DOM and no wheel, gliding, and springing back at its ends.
CANVAS = """
document.body.innerHTML = "<canvas style='display: block; width: 100vw; height: 100vh; touch-action: none'>";
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d"), [W, H] = [innerWidth, innerHeight];
[canvas.width, canvas.height] = [W * devicePixelRatio, H * devicePixelRatio];
pen.scale(devicePixelRatio, devicePixelRatio);
const end = ROWS.length * 62 - (H - 60);
let at = 400, speed = 0, held = null, travel = 0;
function say(text, x, y, align, colour) {
  Object.assign(pen, { textAlign: align, fillStyle: colour, strokeStyle: "#210", lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y), pen.fillText(text, x, y);
}
function draw() {
  for (let y = 0; y < H; y += 40) pen.fillStyle = `hsl(${y / 3 + 150} 50% 40%)`, pen.fillRect(0, y, W, 40);
  pen.font = "bold 18px 'DejaVu Sans', 'VL PGothic'";
  ROWS.forEach((row, index) => {
    const y = 60 + index * 62 - at;
    if (y < -62 || y > H) return;
    pen.fillStyle = "#0006", pen.fillRect(20, y, W - 40, 54);
    pen.fillStyle = "#3a4", pen.fillRect(W - 130, y + 9, 100, 36);
    say(row.name, 36, y + 34, "left", "#fff"), say("x" + row.stock, W - 150, y + 34, "right", "#adf");
    say(row.price.toLocaleString("en"), W - 80, y + 34, "center", "#fe8");
  });
  pen.fillStyle = "#624", pen.fillRect(0, 0, W, 56), say("Shop", W / 2, 36, "center", "#fff");
}
onpointerdown = ({ x, y }) => {
  held = y, travel = 0;
  if (x > W - 130 && x < W - 30 && (y - 60 + at + 53) % 62 < 36) fetch("/pressed");
};
onpointermove = ({ y }) => { if (held !== null) at += held - y, travel += held - y, held = y, draw(); };
onpointerup = () => { held = null, speed = travel * (0.01 + 0.05 * Math.abs(Math.sin(at))); };
setInterval(() => {
  const past = at - Math.max(0, Math.min(end, at));
  if (held !== null || Math.abs(speed) + Math.abs(past) <= 0.1) return;
  at += speed - past / 4, speed *= past ? 0.5 : 0.9, draw();
}, 16);
draw();
"""


def write(path: Path, rows: Sequence[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def sample_rows(seed: int, count: int, language: Any = "en") -> list[Row]:
    """By the game's own word."""
    game = ts.SampleGame(seed, size=(240, 480), language=language, start="items", rows=count)
    found: dict[int, Row] = {}
    while len(found) < count:
        for element in game.truth().elements:
            if element["name"].startswith("item-"):
                number, *name, owned = element["text"].split()
                found[int(number)] = {"no": int(number), "name": " ".join(name), "count": int(owned[1:])}
        game.press_key("pagedown")
    return [found[number] for number in sorted(found)]


def shop_rows(seed: int, count: int, language: str = "en") -> list[Row]:
    rng, (firsts, seconds) = random.Random(seed), (words.split() for words in WORDS[language])
    names = [first + " " * (language == "en") + second for first in firsts for second in seconds]
    return [
        {
            "id": 1001 + at,
            "name": name,
            "kind": rng.choice(KINDS[language]),
            "price": rng.choice([rng.randrange(5, 999), rng.randrange(1000, 99_999)]),
            "stock": rng.randrange(1, 40),
        }
        for at, name in enumerate(rng.sample(names, count))
    ]


def plant(rows: Sequence[Row], seed: int, count: int, number: str) -> tuple[list[Row], list[Fault]]:
    """A master that the rows differ from in `count` places, and what an audit must say of each."""
    rng, master, faults = random.Random(seed), [], []
    places = {3 * at + 1: turn for turn, at in enumerate(rng.sample(range(len(rows) // 3), count))}
    for at, row in enumerate(map(dict, rows)):
        kind = places[at] % 4 if at in places else None
        if kind == 0:
            digits = str(row[number])
            row[number] = int(digits[:-1] + str((int(digits[-1]) + rng.randrange(1, 10)) % 10))
        elif kind == 1:
            letter = rng.choice([place for place, letter in enumerate(row["name"]) if place and letter != " "])
            others = [it for it in ("gkz" if row["name"].isascii() else "風星竜") if it != row["name"][letter].lower()]
            row["name"] = row["name"][:letter] + rng.choice(others) + row["name"][letter + 1 :]
        elif kind == 2:
            absent = {key: 90_000 + at if isinstance(value, int) else value for key, value in row.items()}
            master.append(absent | {"name": f"Unsold {at}"})
            faults.append(("missing", f"Unsold {at}"))
        if kind in (0, 1, 3):
            faults.append(("extra" if kind == 3 else "different", row["name"]))
        if kind != 3:
            master.append(row)
    return master, sorted(faults)


def faults(findings: ts.Findings) -> list[Fault]:
    return sorted((row["status"], row["name"]) for row in findings.rows if row["status"] != "matched")


def page(shape: str, rows: Sequence[Row], script: str = "") -> str:
    """A press on a button is told by a request for /pressed."""

    def card(at: int, row: Row) -> str:
        name, price = html.escape(row["name"]), f"<span class=price>¥{row['price']:,}</span>"
        if shape == "grid":
            return f"<div class=row><i></i><b>{name}</b>{price}</div>"
        about = "<br>".join(random.Random(at).choices(PHRASES, k=at * 7 % 4)) if shape == "uneven" else row["kind"]
        heading = f"<h2>Aisle {at // 7 + 1}</h2>" * (shape == "uneven" and at % 7 == 0)
        return f"{heading}<div class=row><div>{name}<small>{about}</small></div>{price}<button>Buy</button></div>"

    if shape == "canvas":
        return page("cards", [], f"const ROWS = {json.dumps(rows)};{CANVAS}")
    cards = "".join(card(at, row) for at, row in enumerate(rows))
    cells = "".join(
        f"<tr><td>{row['id']}<td>{html.escape(row['name'])}<td>{row['kind']}<td>{row['price']:,}<td>{row['stock']}"
        for row in rows
    )
    body = {
        "table": f"<table><thead><tr><th>ID<th>Item<th>Rarity<th>Cost<th>Left<tbody>{cells}</table>",
        "grid": f"<header>Armoury</header><div class=grid>{cards}</div>",
        "narrow": f"<style>.row div {{ flex: 0 0 104px }} .price {{ flex: 1 }}</style>{cards}",
        "panel": f"<header>Armoury</header><main>{cards}</main><p>Gold 12,500</p>",
    }.get(shape, f"<header>Armoury</header>{cards}<footer>Gold 12,500</footer>")
    pressed = "addEventListener('click', (click) => click.target.matches('button') && fetch('/pressed'));"
    head = "<!doctype html><meta charset=utf-8><meta name=viewport content='width=device-width'>"
    return f"{head}<style>{STYLE}</style>{body}<script>{pressed}{script}</script>"


@contextmanager
def browser(phone: tuple[int, int] | None = None, ratio: float = 1.5) -> Iterator[Any]:
    """Gives a function that shows a page, and gives the game. No button of any page may be pressed."""
    from rigs import browser as rig

    pages: list[str] = []
    requests: list[str] = []

    class Site(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages[-1].encode())

        def log_message(self, *_: Any, **__: Any) -> None:
            pass

    with (
        rig.serving(Site) as url,
        rig.driver("chromedriver") as spec,
        ts.connect(spec, rig.capabilities("chromedriver", ratio, phone)) as game,
    ):

        def show(text: str) -> ts.Game:
            pages.append(text)
            game.launch(f"{url}/{len(pages)}")
            return game

        yield show
    assert "/pressed" not in requests


def draw_icons(folder: Path, count: int) -> list[str]:
    """Shapes in colours, each in a file of its name."""
    from PIL import Image, ImageDraw

    folder.mkdir(exist_ok=True)
    names = []
    for at in range(count):
        colour, corners = ["red", "gold", "lime", "cyan"][at % 4], 3 + at // 4
        picture = Image.new("RGBA", (96, 96))
        pen = ImageDraw.Draw(picture)
        pen.regular_polygon((48, 48, 46), corners, fill=colour, outline="white", width=4)
        pen.pieslice((28, 32, 68, 72), 0, 70 * corners - 120, fill="navy")
        picture.save(folder / f"{colour}_{corners}.png")
        names.append(f"{colour}_{corners}")
    return names


def bag(folder: Path, rows: Sequence[Row]) -> str:
    """A grid of icons with counts, and no names."""

    def slot(row: Row) -> str:
        picture = base64.b64encode((folder / f"{row['icon']}.png").read_bytes()).decode()
        return f"<div class=row><img width=52 src='data:image/png;base64,{picture}'>×{row['count']}</div>"

    grid = f"<div class=grid style='grid-template-columns: repeat(4, 1fr)'>{''.join(map(slot, rows))}</div>"
    return page("cards", []).replace("<footer>", grid + "<footer>")
