"""`roam`, the way of its skills into a pack, and scripts as a pack's logic."""

import shutil
import subprocess

import pytest
from missing_skill import chat
from roaming import Crafter, craft
from wrong_models import PACK

import tapsight as ts


def pack_with(folder, **files):
    for name, text in {"pack.yaml": "version: 1\nname: Meadow\n", **files}.items():
        (folder / "pack" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "pack" / name).write_text(text)
    return folder / "pack"


def meadow():
    return ts.SampleGame(1, start="meadow", size=(640, 360))


def test_skills_are_written_repaired_approved_and_reused(tmp_path):
    pack, model = shutil.copytree(PACK, tmp_path / "pack"), Crafter()
    with (pack / "pack.yaml").open("r+", encoding="utf-8") as manifest:
        text = manifest.read().replace("controls:\n", "controls:\n  keys: [up, left, down, right, tab, e]\n")
        manifest.seek(0)
        manifest.write(text)
    with chat(model) as url:
        first, crafted = craft(0, tmp_path, pack=pack, model_url=url)
        assert crafted and first.reason == "4 of 4 tasks done, 5 scripts written, 4 new skills"
        assert "- left: walks left\n" in model.prompts[0] and "; tab goes back\n" in model.prompts[0]
        assert [script["name"] for script in first.scripts if script["error"]] == ["empty-the-chest"]
        assert "wood\t2" in first.scripts[1]["output"] and not (pack / "scripts").exists()
        second, crafted = craft(1, tmp_path, pack=pack, model_url=url)
        assert crafted and second.reason == "4 of 4 tasks done, 0 scripts written, 0 new skills"

    proposals = ts.learn([], pack=pack, memory=tmp_path / "memory")["proposals"]
    assert [it["file"].partition("/")[0] for it in proposals] == ["scripts"] * 4 + ["common"]
    for proposal in proposals:
        ts.accept(proposal["id"], pack=pack, memory=tmp_path / "memory")
    assert not ts.learn([], pack=pack, memory=tmp_path / "memory")["proposals"]

    # With no memory and no model.
    words = ["tapsight", "roam", "--device", "sample:2@640x360,start=meadow", "--pack", pack, "--task"]
    done = subprocess.run([*words, "gather 2 woods"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "by the skill gather-2-wood" in done.stderr
    for other in ["Gather 2 stone", "Gather 3 wood"]:
        refused = subprocess.run([*words, other], cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert refused.returncode == 2 and "no skill does" in refused.stderr


def test_the_run_goes_on_after_each_bad_script_and_repairs_are_bounded(tmp_path):
    bad = {
        "while true do end": "endless loop",
        "local all = {} while true do table.insert(all, {}) end": "memory",
        'io.open("notes.txt")': "no files",
        'os.execute("ls")': "processes",
        'click_at("$0.99")': "purchase",
        'press_key("ctrl+s")': "shortcut",
        "wait(0.1)": 'the check failed: "Close" is not in view',
    }
    scripts, prompts = [*bad, 'press_key("tab")'], []

    def answer(prompt):
        prompts.append(prompt)
        return {"script": scripts.pop(0)} if "Luau" in prompt else {"task": "x", "check": {"shows": ["Close"]}}

    game, pack = meadow(), pack_with(tmp_path, **{"common/controls.md": "Tab opens the bag."})
    with chat(answer) as url:
        options = {"pack": pack, "memory": tmp_path / "memory", "out": tmp_path / "run", "model_url": url}
        run = ts.roam(game, tasks=["Open the bag", "Try again"], repairs=len(bad) - 1, **options)
    assert [task["done"] for task in run.tasks] == [False, True] and not run.passed
    assert all(cause in script["error"] for cause, script in zip(bad.values(), run.scripts, strict=False))
    assert "endless loop" in prompts[2] and game.truth().screen == "inventory"


def test_a_game_with_no_pack_runs_no_other_games_skill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = {True: {"script": 'press_key("tab")'}, False: {"task": "x", "check": {"shows": ["Close"]}}}
    with chat(lambda prompt: answers["Luau" in prompt]) as url:
        assert ts.roam(meadow(), tasks=["Open the bag"], model_url=url).passed
    with pytest.raises(ts.InputError, match="no skill does"):
        ts.roam(meadow(), tasks=["Open the bag"])
    assert ts.roam(meadow(), tasks=["Open the bag"], memory=tmp_path / "tapsight-memory").passed


def test_a_model_that_sets_no_task_fails_the_run(tmp_path):
    pack = pack_with(tmp_path, **{"common/controls.md": "Tab opens the bag."})
    with chat(lambda _: {"task": "Win", "check": {}}) as url:
        run = ts.roam(meadow(), pack=pack, memory=tmp_path / "memory", out=tmp_path / "run", model_url=url)
    assert run.stop == "no_answer" and "the check is empty" in run.reason


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("return #detect_screen_elements('\"Close\"') == 1", "reached script: is-open"),
        ('press_key("tab")', "is-open:1: a condition may look, and not act"),
        ("local forgotten = true", "is-open: a condition must return true or false"),
    ],
)
def test_a_missions_step_and_condition_may_be_scripts(tmp_path, condition, reason):
    files = {
        "missions/bag.yaml": "goal: Open the bag.\nsteps: [{script: open}]\nsuccess: {script: is-open}\n",
        "scripts/open.luau": 'run_skill("press", "tab")',
        "scripts/press.luau": "press_key(...)",
        "scripts/is-open.luau": condition,
        "scripts/build.sh": "make",
    }
    run = ts.play(meadow(), pack=pack_with(tmp_path, **files), mission="bag", save=False)
    assert run.reason == reason and run.passed == reason.startswith("reached")


def test_a_packs_scripts_and_controls_are_checked(tmp_path):
    with pytest.raises(ts.PackError, match="scripts/open.luau:2: "):
        ts.Pack(pack_with(tmp_path, **{"scripts/open.luau": "wait(1)\nif then"}))
    files = {
        "pack.yaml": "version: 1\ncontrols:\n  hero: knight\n  joystick: {}\n",
        "missions/bag.yaml": "goal: Open the bag.\nsteps: [{script: opn}]\n",
    }
    with pytest.raises(ts.PackError) as caught:
        ts.Pack(pack_with(tmp_path, **files))
    found = [(problem["file"], problem["line"], problem["suggestion"]) for problem in caught.value.problems]
    assert found == [("missions/bag.yaml", 2, "open"), ("pack.yaml", 3, None), ("pack.yaml", 4, None)]


def test_only_the_packs_keys_are_pressed(tmp_path):
    pack = pack_with(tmp_path, **{"pack.yaml": "version: 1\ncontrols: {keys: [up, left, ctrl+s]}\n"})
    with ts.connect("sample:1@640x360,start=meadow", pack=pack) as game:
        for key in ["Left+Up", "control+S", "esc"]:
            game.press_key(key, hold=0.1)
        with pytest.raises(ts.GuardError, match="controls.keys"):
            game.press_key("tab")
