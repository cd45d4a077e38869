"""`tapsight pack edit` as a process, with the calls that its page makes and the clicks that a tester makes."""

import json
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from playwright.sync_api import expect

import tapsight as ts


class Refused(Exception):
    pass


class Server:
    def __init__(self, process):
        self.process, self.url = process, process.stdout.readline().strip()
        self.address = urlsplit(self.url)

    def send(self, path, body=None, **headers):
        connection = HTTPConnection(self.address.netloc, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection

    def post(self, path, body):
        response = self.send(self.address.path + path, body).getresponse()
        if response.status != 200:
            raise Refused(response.read().decode())
        return json.load(response)

    def ask(self, request):
        return self.post("ask", json.dumps(request))

    def state(self):
        return self.ask({"state": {"revision": 0}})

    def saving(self, *edits, seen=None, **more):
        return {"save": {"label": "a change", "edits": edits, "seen": seen or self.state()["revision"], **more}}

    def save(self, *edits, **more):
        self.ask(self.saving(*edits, **more))


@contextmanager
def editor(folder, *words, env=None):
    command = ["tapsight", "pack", "edit", *map(str, (folder, *words))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


def set_key(path, value=None, file="pack.yaml", **more):
    return {"do": "set", "file": file, "path": path.split("."), "value": value, **more}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Person:
    """Uses the page by its words and its picture alone."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)

    def press(self, words):
        self.page.get_by_role("button", name=words).first.click()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, words):
        self.page.get_by_label(label, exact=True).select_option(label=words)

    def open(self, words, path):
        with self.page.expect_file_chooser() as chooser:
            self.press(words)
        chooser.value.set_files(path)

    def wait(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def place(self, x, y):
        picture = self.page.get_by_alt_text("The game")
        self.page.wait_for_function("picture => picture.naturalWidth", arg=picture.element_handle())
        box = picture.bounding_box()
        scale = box["width"] / picture.evaluate("picture => picture.naturalWidth")
        return box["x"] + x * scale, box["y"] + y * scale

    def click(self, x, y):
        self.page.mouse.click(*self.place(x, y))

    def drag(self, x, y, width, height):
        self.page.mouse.move(*self.place(x, y))
        self.page.mouse.down()
        self.page.mouse.move(*self.place(x + width, y + height), steps=3)
        self.page.mouse.up()

    def waits_for(self, words, x, y, width, height):
        """Until the game shows these words there, twice running: a screen may still be sliding in."""
        (left, top), (right, bottom) = self.place(x, y), self.place(x + width, y + height)
        clip, running = {"x": left, "y": top, "width": right - left, "height": bottom - top}, 0
        for _ in range(200):
            picture = self.page.screenshot(clip=clip)
            text = ts.read_text(picture, box=(0, 0, int(clip["width"]), int(clip["height"])))
            running = running + 1 if words in text else 0
            if running == 2:
                return
            self.page.wait_for_timeout(300)
        raise AssertionError(f"the game says {text!r}")

    def sees(self, words, where=".panel"):
        expect(self.page.locator(where)).to_contain_text(words)

    def save(self):
        self.page.get_by_role("button", name="Save", exact=True).click()
        expect(self.page.locator("form")).to_have_count(0)
