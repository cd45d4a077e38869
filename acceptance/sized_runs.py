"""Runs, suites, scripts and play-tests of any size, for limits.py."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from subprocess import PIPE

from missing_skill import chat
from sized import MANIFEST, ROOT, STORED, Call, frame, pack, refuse_unless, write

import tapsight as ts

UNRULY = f"jsonl:{sys.executable} -S -E {ROOT / 'tests/playtest/unruly.py'} jsonl"


def large_map(count: int) -> Call:
    """The sample game's title, and many more screens of 12 ways each."""
    ways = [[{"text": f"w{way}", "to": f"s{(at * 7 + way) % count}"} for way in range(12)] for at in range(count)]
    known = {f"s{at}": {"heading": f"s{at}", "words": f"a{at} b{at}", "ways": ways[at]} for at in range(count)}
    pack([("map.yaml", json.dumps({"version": 1, "screens": known}))])
    return lambda: ts.explore("sample@480x270,elements", pack="pack", steps=3, text=False)


def run(steps: int) -> Call:
    def call() -> None:
        played = ts.play("sample:1@480x270,elements", steps=steps, text=False, out="run")
        refuse_unless(len(played.steps) == steps, played.reason)
        ts.Run("run").save_report("run.html")

    return call


def recording(steps: int) -> Call:
    def call() -> None:
        recorded, shown = ts.Recording("run"), [frame(start) for start in ("title", "shop", "map", "settings")]
        for at in range(steps):
            recorded.frame(shown[at % 4], at)
            recorded.pointer((240, 200), True, at + 0.2)
            recorded.pointer((240, 200), False, at + 0.3)
        recorded.finish()
        ts.make_script("run", "script.yaml", text=False)

    return call


def replay(steps: int) -> Call:
    write("script.yaml", MANIFEST + "steps:\n" + "- {check: 1 == 1}\n" * steps)
    return lambda: refuse_unless((it := ts.replay("script.yaml", "sample@240x240", text=False)).passed, it.reason)


def memory(runs: int) -> Call:
    remembered = [json.loads(path.read_text()) for path in (STORED / "memory-v1/runs").iterdir()]
    for at in range(runs):
        write(f"memory/runs/{at}.json", json.dumps(remembered[at % len(remembered)] | {"id": str(at)}))
    shutil.copytree(ROOT / "examples/sample-pack", "pack")
    write("pack/missions/find-hammers.yaml", "goal: Find hammers.\nsuccess: {screen: shop}\n")
    return lambda: ts.learn([], pack="pack", memory="memory")


def suite(count: int, more: str = "") -> Call:
    head = f"{MANIFEST}device: sample@240x240\nreset: none\ntext: false\n{more}cases:\n"
    write("suite.yaml", head + "".join(f"  c{at}: {{script: a.luau}}\n" for at in range(count)))
    write("a.luau", f"return {str(not more).lower()}")
    return lambda: ts.merge_shards([ts.Suite("suite.yaml").run(out="results").folder], out="merged")


def retries(count: int) -> Call:
    return suite(1, f"retries: {count}\n")


def script(code: str) -> Callable[[int], Call]:
    def job(size: int) -> Call:
        write("a.luau", "local _ = " * code.startswith("(") + code.replace("{}", str(size)))
        return lambda: refuse_unless((it := ts.exec("a.luau", "sample@240x240,start=meadow")).passed, it.reason)

    return job


def script_bytes(size: int) -> Call:
    return script(("a = 1\n" * size)[: size // 6 * 6].ljust(size))(0)


def play_test(config: str) -> Call:
    write("round.yaml", f"game: {{device: {json.dumps(UNRULY)}}}\n{config}")

    def call() -> None:
        done = subprocess.run(["tapsight", "playtest", "run", "round.yaml"], capture_output=True, text=True)
        refuse_unless(done.returncode == 0, done.stdout + done.stderr[-300:])

    return call


def personas(count: int) -> Call:
    return play_test(
        "player: {script: [say: win]}\npersonas:\n" + "".join(f"  p{at}: {{manner: a}}\n" for at in range(count))
    )


def moves(count: int) -> Call:
    return play_test(
        f"player: {{script: [{'say: a, ' * count}say: win]}}\npersonas: {{hasty: }}\nlimits: {{moves: 9999}}\n"
    )


def compare(calls: int) -> Call:
    ts.Picture(frame("board")).save("board.png")

    def call() -> None:
        with chat(lambda _: {}) as url:
            ts.compare(["board.png"], [url], repeats=(calls + 1) // 2)

    return call


def schema(size: int) -> Call:
    def call() -> None:
        bare = len(json.dumps({"type": "object", "title": ""}, separators=(",", ":")))
        with chat(lambda _: {}) as url, ts.connect("sample@240x240", model_url=url) as game:
            game.caption_screen("What is there?", {"type": "object", "title": "a" * (size - bare)})

    return call


def gateway(calls: Iterable[tuple[str, object]], game: str = UNRULY) -> Call:
    """It is refused where any call is."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "limits", "version": "1"}}
    requests = [("initialize", hello), *(("tools/call", {"name": name, "arguments": it}) for name, it in calls)]

    def call() -> None:
        words = ["tapsight", "gateway", "--device", game, "--out", "play"]
        with subprocess.Popen(words, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True, bufsize=1) as server:
            assert server.stdin and server.stdout and server.stderr
            for id, (method, params) in enumerate(requests):
                print(json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}), file=server.stdin)
                reply = server.stdout.readline()
                refuse_unless("result" in reply and '"isError":true' not in reply, reply or server.stderr.read())

    return call


def say(size: int) -> Call:
    return gateway([("action", {"requestId": "a", "expectedRevision": 0, "kind": "say", "text": "a" * size})])


def report(size: int) -> Call:
    return gateway([("report", {"text": "a" * (size - len('{"text":""}'))})])


def notebook(size: int) -> Call:
    return gateway(("notebook", {"text": "a" * min(1000, size - at)}) for at in range(0, size, 1000))


def answer(size: int) -> Call:
    write("game.py", f"print(('a word\\n' * {size})[: {size} - 1], end='>', flush=True)\ninput()")
    return gateway([("state", {})], f"pipe:{sys.executable} -S game.py")
