"""Tasks, scripts and their errors in report.html."""

from missing_skill import chat
from playwright.sync_api import expect

import tapsight as ts

MARKUP = "<b id=bold>"


def test_the_summary_shows_tasks_with_their_scripts(page, tmp_path):
    scripts = [f'print("{MARKUP}")\nerror("{MARKUP}")', 'press_key("tab")']
    pack = tmp_path / "pack"
    pack.mkdir()
    (pack / "pack.yaml").write_text("version: 1\ncontrols: {keys: tab}\n")

    def answer(prompt):
        return {"script": scripts.pop(0)} if "Luau" in prompt else {"task": "Open it", "check": {"shows": ["Close"]}}

    with chat(answer) as url:
        options = {"pack": pack, "memory": tmp_path / "memory", "out": tmp_path / "run", "model_url": url}
        run = ts.roam("sample:1@640x360,start=meadow", tasks=1, **options)
    page.goto(run.report.as_uri() + "#view=summary")
    expect(page.locator(".task h2")).to_have_text("Open it")
    expect(page.locator(".task .script .badge")).to_have_text(["failed", "ran"])
    expect(page.locator(".task .remark")).to_have_text(f"open-it:2: {MARKUP}")
    expect(page.locator(".code li[data-mood]")).to_have_text(f'error("{MARKUP}")')
    expect(page.locator(".missions")).to_contain_text("1 key tried")
    assert not page.locator("#bold").count()
