"""Holds the functions of scripts, and `roam`, to the truth of the sample game's meadow.

The model is a script behind an OpenAI-compatible URL. It knows its prompt and nothing else. So this measures what a
model is told and what is done with its answers, and not how well a real one plays.
"""

import argparse
import json
import math
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from missing_skill import chat
from wrong_models import PACK

import tapsight as ts

SIZES = [(640, 360), (480, 854), (1280, 720), (720, 1280)]
#: What takes the place of the sample pack's `controls`.
STEERING = {
    "keys": "controls:\n  hero: hero\n",
    "joystick": "controls:\n  hero: hero\n  joystick: {template: joystick}\n",
    "keys, no hero": "",
}
#: How near the game needs the hero to be, in its own units.
REACH = 13
COUNTS = {"type": "object", "additionalProperties": {"type": "integer"}}

CLOSE = 'if read_screen().name ~= "meadow" then press_key("escape") end\n'
OPEN = """for _ = 1, 3 do -- Something else may lie nearer.
  if read_screen().name == "meadow" then move_toward("{thing}") press_key("{use}") end
end
"""


def counts_in(prompt: str) -> dict[str, int]:
    """The icons that a prompt lists, with -1 for one that has no count."""
    icons = prompt.partition("Icons that were recognised:")[2].partition("Text that was read:")[0]
    return {name: int(count or -1) for name, count in re.findall(r'- "(.+?)" at \(.*?\)(?:, count (\d+))?', icons)}


class Crafter:
    """Sets four tasks and writes their scripts. Its first for the chest forgets to open it."""

    def __init__(self) -> None:
        self.prompts: list[str] = []

    def __call__(self, prompt: str) -> Any:
        self.prompts.append(prompt)
        if "Write a short Luau script" in prompt:
            return {"script": self.write(prompt)}
        if "how its success is checked" in prompt:
            return self.propose(prompt)
        return {name: count for name, count in counts_in(prompt).items() if count >= 0}

    @staticmethod
    def bag(prompt: str) -> str:
        """The key that was seen to open the inventory."""
        return str(re.findall(r'(\w+): opens "inventory"', prompt)[0])

    def propose(self, prompt: str) -> Any:
        def holds(thing: str, count: int, key: str) -> dict[str, Any]:
            return {"key": key, "counts": [{"of": thing, "at_least": count}]}

        tasks = {
            "Gather 2 wood": holds("wood", 2, self.bag(prompt)),
            "Read the inventory": holds("wood", 2, ""),
            "Empty the chest": holds("iron", 1, self.bag(prompt)),
            "Craft a pickaxe": holds("pickaxe", 1, self.bag(prompt)),
        }
        ended = "".join(re.findall(r"Tasks (?:done|failed):\n(?:- .*\n)*", prompt))
        return next(({"task": it, "check": check} for it, check in tasks.items() if it not in ended), {"task": ""})

    def write(self, prompt: str) -> str:
        task = re.findall(r'The task: "(.*)"', prompt)[0]
        hint = re.search(r"(\w): ?use", prompt)
        use = hint[1].lower() if hint else re.findall(r'press_key\(\\"(\w)\\"\)', prompt)[0]
        if "wood" in task:
            return f"""local wanted = #detect_screen_elements("wood") - 2
while #detect_screen_elements("wood") > wanted do
  move_toward("wood")
  press_key("{use}")
end"""
        if "inventory" in task:
            return f"""press_key("{self.bag(prompt)}")
for name, count in caption_screen("How many of each?", '{json.dumps(COUNTS)}') do print(name, count) end"""
        if "chest" in task:
            opening = OPEN.format(thing="chest", use=use) if "Take all" in prompt.partition("Its error:")[2] else ""
            return f"{CLOSE}{opening}click_at('\"Take all\"')"
        return f'{CLOSE}{OPEN.format(thing="workbench", use=use)}click_at("Craft")'


def execute(source: str, game: ts.SampleGame, folder: Path, **options: Any) -> ts.Run:
    script = folder / "script.luau"
    script.write_text(source, encoding="utf-8")
    return ts.exec(script, game, out=folder / "run", **options)


def inventories(seeds: range, folder: Path) -> list[bool]:
    """For each seed, whether the model was told every icon and count of the inventory, and no other."""
    pack, told, right = ts.Pack(PACK), [], []

    def listen(prompt: str) -> Any:
        told.append(counts_in(prompt))
        return {}

    with chat(listen) as url:
        for seed in seeds:
            size, language = SIZES[seed % len(SIZES)], "ja" if seed % 5 == 4 else "en"
            game = ts.SampleGame(seed, start="inventory", stocked=True, size=size, language=language)  # type: ignore[arg-type]
            execute('caption_screen("What is held?", {type = "object"})', game, folder, pack=pack, model_url=url)
            # The dialog's own badge and cross are no items.
            items = {name: count for name, count in told.pop().items() if name not in ("close", "inventory-badge")}
            right.append(items == game.truth().inventory)
            if not right[-1]:
                print(f"seed {seed} at {size}: told {items}, but it holds {game.truth().inventory}")
    return right


def steered(steering: str, folder: Path) -> ts.Pack:
    pack = Path(shutil.copytree(PACK, folder / "pack", dirs_exist_ok=True))
    manifest = (pack / "pack.yaml").read_text(encoding="utf-8")
    (pack / "pack.yaml").write_text(manifest.replace(STEERING["keys"], STEERING[steering]), encoding="utf-8")
    return ts.Pack(pack)


def walks(seeds: range, steering: str, folder: Path) -> list[int | None]:
    """For each seed, the strides to the farthest thing, or None where the hero did not end within the game's reach."""
    pack, strides = steered(steering, folder), list[int | None]()
    for seed in seeds:
        size = SIZES[seed % 2]
        game = ts.SampleGame(seed, start="meadow", size=size)
        things = [(it["name"].partition("-")[0], it["box"]) for it in game.truth().things if "bush" not in it["name"]]
        middles = [(name, (x + width / 2, y + height / 2)) for name, (x, y, width, height) in things]
        name, at = max(middles, key=lambda thing: math.dist(thing[1], game.truth().hero))
        source = f"""for _, thing in detect_screen_elements("{name}") do
            if math.abs(thing.center.x - {at[0]}) + math.abs(thing.center.y - {at[1]}) < thing.box.width / 2 then
                return move_toward(thing)
            end
        end"""
        run = execute(source, game, folder, pack=pack)
        gap = math.dist(at, game.truth().hero) / min(min(size) / 100, max(size) / 160)
        strides.append(len(run.steps) if run.passed and gap <= REACH else None)
        if strides[-1] is None:
            print(f"{steering}, seed {seed}: {gap:.1f} units from the {name}; {run.reason}")
    return strides


def craft(seed: int, folder: Path, **options: Any) -> tuple[ts.Run, bool]:
    """A run of `roam` with the memory in `folder`, and whether the game saw the chest emptied and the pickaxe made."""
    game = ts.SampleGame(seed, start="meadow", size=SIZES[0])
    run = ts.roam(game, memory=folder / "memory", out=folder / f"run-{seed}", **{"pack": PACK, **options})
    truth = game.truth()
    return run, run.passed and truth.crafted == ["pickaxe"] and not truth.chest and truth.purchases == 0


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["inventories", "walks", "skills"])
    parser.add_argument("--seeds", type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if args.what == "inventories":
            right = inventories(range(args.seeds or 200), folder)
            print(f"{sum(right)} of {len(right)} inventories were told without a fault (target: 99%)")
            return sum(right) >= 0.99 * len(right)
        if args.what == "walks":
            passed = True
            for steering in STEERING:
                strides = walks(range(args.seeds or 20), steering, folder)
                made = [count for count in strides if count is not None]
                mean = sum(made) / max(len(made), 1)
                print(f"{steering}: {len(made)} of {len(strides)} arrived (target: 95%), in {mean:.1f} strides")
                passed &= len(made) >= 0.95 * len(strides)
            return passed
        with chat(Crafter()) as url:
            runs = [craft(seed, folder, model_url=url) for seed in range(args.seeds or 4)]
        for seed, (run, crafted) in enumerate(runs):
            print(f"seed {seed}: {run.reason}; {len(run.steps)} steps, {run.calls} calls; crafted: {crafted}")
        written = any(script["written"] for run, _ in runs[1:] for script in run.scripts)
        return all(crafted for _, crafted in runs) and not written


if __name__ == "__main__":
    sys.exit(not main())
