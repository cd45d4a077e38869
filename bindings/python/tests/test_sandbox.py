"""What a script may not do, and how it is told."""

import json
import subprocess
import time

import pytest
from missing_skill import chat
from roaming import execute
from wrong_models import PACK

import tapsight as ts

PACKED = ts.Pack(PACK)


def meadow(start="meadow"):
    return ts.SampleGame(1, start=start, size=(640, 360))


def stubborn(code):
    """A script that catches whatever stops `code`, and tries again."""
    return f"while true do pcall(function() xpcall(function() {code} end, function() {code} end) end) end"


def command(folder, source, *words):
    (folder / "my script.luau").write_bytes(source if isinstance(source, bytes) else source.encode())
    words = ["tapsight", "exec", "my script.luau", "--device", "sample:1@640x360,start=meadow", *words]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("while true do end", "computed for more than 2 seconds"),
        ('table.sort({1, 2}, function() return ("a"):rep(60):find(("a*"):rep(30) .. "b") end)', "computed for more"),
        ("local all = {} while true do all[#all + 1] = {} end", "16 MiB of memory"),
        ('local text = "a" while true do text ..= text end', "16 MiB of memory"),
        ('string.rep("a", 2^29)', "16 MiB of memory"),
        ('local text = ("a"):rep(2^21) text:find(text .. "b", 1, true)', "string.find takes at most"),
        ("table.move({}, 1, 2^30, 2)", "table.move takes"),
        ('print(("a"):rep(1000))', "64 KiB of output"),
        ('io.open("notes.txt", "w")', "scripts have no files"),
        ('require("./notes")', "scripts have no files"),
        ('os.execute("touch notes.txt")', "no files, processes"),
        ('loadstring("return 1")', "no loadstring"),
        ("coroutine.wrap(function() while true do end end)()", "no coroutines"),
        ('click_at("$0.99")', "(purchase: "),
        ('press_key("Control+Alt+t")', "a shortcut of the system"),
        ('press_key("left")', "limit of 3 actions"),
        ("wait(1)", "limit of 4 seconds"),
        ("read_screen()", "limit of 4 seconds"),
        ("click_at(1, 2)", "limit of 20000 calls"),
    ],
)
def test_a_script_is_stopped_whatever_it_catches(tmp_path, monkeypatch, code, message):
    monkeypatch.chdir(tmp_path)
    game = meadow()
    run = execute("--!optimize 2\n" + stubborn(code), game, tmp_path, pack=PACKED, timeout=4, max_actions=3)
    assert run.stop == "failed" and run.reason.startswith("script.luau:2: ") and message in run.reason
    assert game.truth().screen == "meadow" and not (tmp_path / "notes.txt").exists()


def test_waiting_for_a_slow_call_is_not_computing(tmp_path):
    with chat(lambda _: time.sleep(2.1) or {"ids": ["1"]}) as url:
        run = execute('return #detect_screen_elements("a green thing")', meadow(), tmp_path, model_url=url)
    assert run.reason == "the script returned 1"


def test_model_calls_are_limited(tmp_path):
    with chat(lambda _: {}) as url:
        source = stubborn('caption_screen("?", {type = "object"})')
        run = execute(source, meadow(), tmp_path, model_url=url, max_calls=2)
    assert "limit of 2 model calls" in run.reason and run.calls == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("click_at(600, 25)", "never coordinates"),
        ('local it = wait_for("wood") click_at({box = it.box, center = {x = 600, y = 25}})', "never coordinates"),
        ('wait_for("wood").center = {x = 600, y = 25}', "center"),
        ('click_at(detect_screen_elements("iron")[1])', "was nothing found?"),
        ('click_at("wood")', "is on the screen 3 times"),
        ('local it = wait_for("bag") press_key("tab") click_at(it)', "no longer there"),
        ('wait_for("Craft", 0.3)', '"Craft" did not appear in 0.3 seconds. The screen shows'),
        ('detect_screen_elements("a green thing")', "only a model could find it"),
        ('press_key("left", 500)', "in seconds"),
        ('press_key("Return", 1)', "by itself and not held"),
        ('press_key("e+enter")', "by itself and not held"),
        ("local it = {} for _ = 1, 30 do it = {it, it} end return it", "over the limit"),
        ("local function deeper() return 1 + deeper() end deeper()", "stack overflow"),
        ("string.find = print", "readonly"),
        ('run_skill("fly")', 'there is no skill "fly"'),
        ('error(("\\27[2J"):rep(1e5))', "[2J"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, source, message):
    run = execute("\n\n" + source, meadow(), tmp_path, pack=PACKED)
    assert not run.passed and message in run.reason and len(run.reason) < 1100 and "\x1b" not in run.reason
    assert run.reason.startswith("script.luau" if "return it" in source else "script.luau:3: ")


def test_the_command_prints_and_passes(tmp_path):
    source = """local ok, why = pcall(wait_for, "Craft", 0)
        print(ok, #detect_screen_elements("the stones"), #detect_screen_elements('"Craft"'))
        click_at("bag")
        return read_screen().name"""
    done = command(tmp_path, source.replace("\n", "\r\n").encode("utf-16"), "--pack", PACK, "--out", "run")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith('false\t2\t0\npassed: the script returned "inventory"')
    (step,) = ts.Run(tmp_path / "run").steps
    assert (step.reason, step.effect) == ("my script.luau:3", "new_screen")


def test_exit_statuses(tmp_path):
    broken = command(tmp_path, "wait(1)\nif then")
    assert broken.returncode == 2 and "my script.luau:2: " in broken.stderr
    assert command(tmp_path, "").returncode == command(tmp_path, "--" * 40_000).returncode == 2
    assert not (tmp_path / "tapsight-runs").exists()
    failed = command(tmp_path, 'print("a") return false', "--json")
    assert failed.returncode == 1 and json.loads(failed.stdout)["reason"] == "the script returned false"


def test_a_guard_is_lifted_by_its_name(tmp_path):
    game = meadow()
    assert execute('click_at("$0.99")', game, tmp_path, allow=["purchase"]).passed
    assert game.truth().screen == "purchase"
    assert "may not press" in execute('press_key("shift+Return")', game, tmp_path).reason
    assert game.truth().purchases == 0
