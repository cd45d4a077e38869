"""What the manual's prose names is there: pages, headings, commands, options, functions and files."""

import functools
import re
import subprocess
from urllib.parse import unquote

import pytest
from manual import PAGES, ROOT, prose_of

import tapsight as ts
from tapsight.pytest_plugin import SETTINGS

CRATES = ("benches", "bindings", "core", "ffi", "fuzz", "models")
OTHER_OPTIONS = ["--release", "--workspace", *(f"--tapsight-{name.replace('_', '-')}" for name in SETTINGS)]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def spans(page):
    return re.findall(r"`([^`]+)`", prose_of(page))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@functools.cache
def helps(command="tapsight"):
    """The help of a command, and of each below it."""
    text = subprocess.run([*command.split(), "--help"], check=True, capture_output=True, text=True).stdout
    found = {command: text}
    for name in re.findall(r"^  ([a-z]+) ", text.partition("Commands:")[2].partition("\n\n")[0], re.M):
        found |= helps(f"{command} {name}") if name != "help" else {}
    return found


@functools.cache
def rust_files():
    return "".join(f"{path}\n" for folder in CRATES for path in (ROOT / folder).rglob("*.rs"))


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / unquote(path) if path else page
        if not target.exists() or anchor and anchor not in anchors(target):
            broken.append(f"{path}#{anchor}")
    assert broken == []


@each_page
def test_commands_have_the_options_that_are_named(page):
    for span in spans(page):
        if words := re.match(r"tapsight(?: [a-z]+\b(?![.:-]))+", span):
            command = max((it for it in helps() if f"{words[0]} ".startswith(f"{it} ")), key=len)
            assert command != "tapsight", span
            assert [it for it in re.findall(r"--[\w-]+", span) if not re.search(f"{it}\\b", helps()[command])] == [], (
                span
            )


@each_page
def test_an_option_named_by_itself_is_some_commands(page):
    scripts = [*ROOT.glob("scripts/*.py"), *ROOT.glob("acceptance/*.py"), *ROOT.glob("training/*.py")]
    known = " ".join([*helps().values(), *(script.read_text() for script in scripts), *OTHER_OPTIONS])
    named = re.findall(r"--[\w-]+", " ".join(span for span in spans(page) if span.startswith("--")))
    assert set(named) - set(re.findall(r"--[\w-]+", known)) == set()


@each_page
def test_functions_and_files_exist(page):
    text, header = " ".join(spans(page)), (ROOT / "include/tapsight.h").read_text()
    assert [name for name in re.findall(r"\bts\.(\w+)", text) if not hasattr(ts, name)] == []
    assert [name for name in re.findall(r"\b(?:ts|TS)_\w+", text) if name not in header] == []
    paths = re.findall(r"(?<![\w/])(?:acceptance|benches|bindings|core|examples|ffi|tests|training)/[\w./~-]+", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert [name for name in re.findall(r"[\w/]+\.rs\b", text) if f"/{name}\n" not in rust_files()] == []


def test_every_command_is_in_the_table_of_commands():
    named = [f"{span} " for span in spans(ROOT / "docs/cli.md")]
    assert [command for command in helps() if not any(span.startswith(f"{command} ") for span in named)] == []


def test_the_readme_lists_every_page():
    readme = prose_of(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
