"""Each page's shell lines run in order, in one folder."""

import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from manual import BLOCKS, ROOT

# These need a phone or a person, or a package build takes minutes. Only their words are checked.
NOT_RUN = re.compile(
    r"tapsight (devices|record)|(adb|cargo (?!.*--bin)|cc|cp|git|pip|python3?|scripts/\S+|xcrun)\b|cd "
)
SERVES = "tapsight pack edit"
# With no mission, it would play for minutes.
OPEN_ENDED = re.compile(r"tapsight play (?!.*(--pack|until=))")
SECONDS = 300


def lines_of(page):
    for block in BLOCKS:
        if (block.page, block.language) == (page, "sh"):
            yield from re.findall(r"^[^#\n].*", block.text.replace("\\\n", ""), re.M)


def shell(line):
    done = subprocess.run(["bash", "-c", line], stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS)
    return done.returncode, f"{line}\n{done.stdout.decode()}{done.stderr.decode()}"


def check_words(line):
    """`tapsight` takes these arguments. For another program, the files, modules and options that it names exist."""
    words = shlex.split(line, comments=True)
    if words[0] == "tapsight":
        subprocess.run([*words, "--help"], check=True, stdout=subprocess.DEVNULL)
        return
    ours = [ROOT / word for word in words if re.match(r"(bindings|core|examples|scripts|training)/", word)]
    ours += [ROOT / f"{name.replace('.', '/')}.py" for name in re.findall(r"python3? -m (training\S+)", line)]
    ours += [
        ROOT / f"core/{crate}/examples/{name}.rs" for crate, name in re.findall(r"tapsight-(\w+) --example (\w+)", line)
    ]
    ours += [ROOT / "acceptance" / area for area in re.findall(r"scripts/acceptance (\w+)", line)]
    assert all(path.exists() for path in ours), line
    for script in (path for path in ours if path.suffix == ".py"):
        # The trainers share their options.
        source = script.read_text() + (ROOT / "training/fitting.py").read_text() * ("training" in script.parts)
        assert all(f'"{word}"' in source for word in words if word.startswith("--")), line


def serve_and_interrupt(line):
    with subprocess.Popen(shlex.split(line, comments=True), stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert address.startswith("http://127.0.0.1:") and server.wait(SECONDS) == 0, line


@pytest.mark.parametrize("page", sorted({it.page for it in BLOCKS if it.language == "sh"}), ids=lambda page: page.name)
def test_the_commands_of_a_page(page, workshop, stand_ins):
    exports = ""
    for written in lines_of(page):
        check_words(written)
        if NOT_RUN.match(written):
            continue
        line, _, comment = stand_ins.redirect(written).partition(" # ")
        assert re.match(r"(\w+=\S+ )*(tapsight|pytest|export) ", line), f"nothing covers `{written}`"
        allowed = [int(status) for status in re.findall(r"exits with (\d):", comment)] or [0]
        if OPEN_ENDED.search(line):
            line, allowed = f"{line} --steps 2", [0, 1]
        if "--accept" in line:
            # A reader would copy the ID from what the line before printed.
            line = re.sub(r"(?<=--accept )\w+", min(Path("tapsight-memory/proposals").iterdir()).stem, line)
        if line.startswith("export "):
            exports += f"{line}\n"
        elif line.startswith(SERVES):
            serve_and_interrupt(line)
        else:
            status, said = shell(exports + line)
            assert status in allowed, said


@pytest.mark.parametrize("block", [it for it in BLOCKS if (it.name or "").startswith(".github/")], ids=str)
def test_the_commands_of_a_ci_recipe(block):
    steps = [step for job in yaml.safe_load(block.text)["jobs"].values() for step in job["steps"]]
    lines = [step["run"] for step in steps if step.get("run", "").startswith("tapsight ")]
    assert lines
    for line in lines:
        check_words(re.sub(r"\$\{\{.*?\}\}", "1", line))
