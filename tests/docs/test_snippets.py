"""The manual's Python runs, its Rust, C and C# compile, and the product reads the files that it shows."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from unittest import mock

import pytest
from manual import BLOCKS, PAGES, ROOT, Block, prose_of
from workshop import LIST_ROWS, PACK, PHONE, made

import tapsight as ts
from tapsight import fleet

HOSTS = Path(__file__).parent / "hosts"
FILES = ("yaml", "lua", "markdown")
# What reads each kind of file. Any other is a part of a pack.
READERS = {
    "*audit.yaml": f"audit {{}} --device {PHONE},start=items,rows={LIST_ROWS},elements",
    "*playtest.yaml": "gateway --config {} --out play",
    "first-level.yaml": "replay {} --device sample --no-text",
    "suite.yaml": f"test {{}} --device {PHONE} --case visit-shop",
    "my-game/cases/*": "pack test my-game --no-text",
}


def blocks(*languages):
    return [block for block in BLOCKS if block.language in languages]


def tapsight(words):
    return subprocess.run(["tapsight", *words.split()], stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_every_block_is_of_a_kind_that_is_tested():
    """`text` is for what a program prints, and for diagrams."""
    assert [
        str(it) for it in BLOCKS if it not in blocks("sh", "python", "rust", "c", "csharp", "json", "text", *FILES)
    ] == []
    assert [str(it) for it in blocks("text") if re.search(r"^(\$ )?tapsight \w", it.text, re.M)] == []
    assert [page.name for page in PAGES if re.search(r"```|~~~|\n\n {4}", prose_of(page))] == [], "use a fence"


@pytest.mark.parametrize("snippet", ["tapsight learn --hindsight https://memory.example.com", 'ts.play(model="llava")'])
def test_a_snippet_with_no_stand_in_is_not_run(snippet, stand_ins):
    with pytest.raises(AssertionError, match="a stand-in"):
        stand_ins.redirect(snippet)


class WouldStartRay(Exception):
    """Ray is an extra that `scripts/acceptance fleet` tests. A fleet has checked its arguments by this point."""


@pytest.mark.parametrize("page", sorted({it.page for it in blocks("python")}), ids=lambda page: page.name)
def test_the_python_of_a_page(page, workshop, stand_ins):
    """A page's blocks run in order, and share their names. None is given but `ts`."""
    names = {"ts": ts, "__name__": "__main__"}
    for block in (it for it in blocks("python") if it.page == page):
        code = compile("\n" * block.line + stand_ins.redirect(block.text), page, "exec")
        with mock.patch.object(fleet, "cluster", side_effect=WouldStartRay), suppress(WouldStartRay):
            exec(code, names)


def imports():
    """A block that imports each Rust path that the prose names, less a method. In c.md they are CMake's targets."""
    prose = " ".join(prose_of(page) for page in PAGES if page.name != "c.md")
    paths = re.findall(r"`(tapsight(?:::[a-z_]+)*::(?:[A-Z]\w*|\{.*?\}|[a-z_]+))", prose)
    return Block(ROOT / "docs", 0, "rust", "".join(f"{{ use {path}; }}\n" for path in sorted(set(paths))))


@pytest.mark.parametrize("block", [*blocks("rust", "c", "csharp"), imports()], ids=str)
def test_it_compiles(block, tmp_path):
    built, unity = Path(shutil.which("tapsight")).parent, ROOT / "bindings/unity"
    host, command = {
        "rust": ("snippet.rs", ["rustc", "--edition=2024", "--crate-type=lib", "--emit=metadata", f"-L{built}/deps"]),
        "c": ("snippet.c", ["cc", "-std=c99", "-fsyntax-only", "-Wall", "-Werror", f"-I{ROOT}/include"]),
        "csharp": ("snippet.cs", ["mcs", "-langversion:7.2", "-unsafe", "-target:library", "-define:UNITY_ANDROID"]),
    }[block.language]
    if block.language == "rust":
        command.append(f"--extern=tapsight={built}/libtapsight.rlib")
    if block.language == "csharp":
        command += ["-out:snippet.dll", *unity.glob("Runtime/*/*.cs"), *unity.glob("Tests~/UnityMembers/*.cs")]
    (tmp_path / host).write_text((HOSTS / host).read_text().replace("// SNIPPET", block.text))
    subprocess.run([*command, host], cwd=tmp_path, check=True)


@pytest.mark.parametrize("block", [it for it in blocks(*FILES) if not (it.name or "").startswith(".github/")], ids=str)
def test_the_product_reads_the_file(block, workshop, stand_ins):
    # A skill must start with its own header, so it has no line for its name.
    name = block.name or {"lua": "scripts/skill.luau", "markdown": "screens/map.md"}.get(block.language)
    assert name, "start the block with a comment that names its file"
    if reader := next((reader for pattern, reader in READERS.items() if fnmatch(name, pattern)), None):
        made(Path(name)).write_text(stand_ins.redirect(block.text))
        # A file for another game may fail on this one, but is never bad input.
        done = tapsight(reader.format(name))
        assert done.returncode in (0, 1), done.stderr
        return
    assert re.fullmatch(r"(pack|map|routing)\.yaml|(missions|workflows|scripts|screens)/.+", name), "nothing reads it"
    # The sample pack's other files go by the screens of its own pack.yaml.
    left_out = shutil.ignore_patterns(*["*.yaml", "*.md"] * (name == "pack.yaml"))
    pack = shutil.copytree(PACK, workshop / "checked", ignore=left_out)
    shutil.copytree("scripts", pack / "scripts")
    made(pack / name).write_text(block.text)
    done = tapsight("pack check checked")
    assert done.returncode == 0, done.stdout + done.stderr


def outline(value):
    """The keys and types of JSON, by the first item of each list."""
    if isinstance(value, dict):
        return {key: outline(item) for key, item in value.items()}
    return [outline(value[0])] if isinstance(value, list) else type(value)


def test_the_json_is_what_the_command_prints(workshop):
    [block] = blocks("json")
    assert outline(json.loads(block.text)) == outline(json.loads(tapsight("board level.png --json").stdout))
