"""Points a snippet away from phones, desktops and services, and at the sample game and servers on loopback."""

import re
from contextlib import contextmanager

from missing_skill import chat, serve
from rigs.phone_drivers import Driver, running
from roaming import Crafter
from workshop import LIST_ROWS, PHONE

DEVICE = r"\b(?:adb|x11|desktop|webdriver)\b[^\s\"]*"


def answer(prompt):
    """A chat model that picks the village, calls a goal reached as soon as it may, and writes scripts for `roam`."""
    if not (offered := re.findall(r'one of (.*), "reason', prompt)):
        return Crafter()(prompt)
    liked = re.findall(r"^(village|\d+(?=\. end))\.", prompt, re.M)
    return {"id": (liked or offered[-1].split())[-1], "reason": "It stands in for a model."}


class StandIns:
    def __init__(self, model, driver, collector):
        self.urls = (model, driver, collector)
        self.rewrites = {
            r"cargo run --release --bin tapsight": "tapsight",
            r"http://(?:localhost|127\.0\.0\.1):8080/v1": model,
            r"(?m)^(?!.*--model-url).*--model [^#\n]*": rf"\g<0> --model-url {model} ",
            r'"((?:claude|gpt)-[\w.-]+)"': rf'"\1@{model}"',
            r"https://us\.cloud\.langfuse\.com": collector,
            rf"(audit\b.*?){DEVICE}": rf"\1{PHONE},start=items,rows={LIST_ROWS}",
            rf'(?!(?<=")webdriver){DEVICE}': PHONE,
            r'"webdriver:[^"]+"': f'"webdriver:{driver}"',
            r"com\.example\.gems|https://example\.com/game": "sample",
            # The sample game has nothing to install.
            r" --install game\.apk": "",
        }

    def redirect(self, text):
        for pattern, replacement in self.rewrites.items():
            text = re.sub(pattern, replacement, text)
        foreign = [url for url in re.findall(r"https?://\S+", text) if not url.startswith(self.urls)]
        assert not foreign, "give this address a stand-in"
        assert "model=" not in text or "model_url=" in text, "give this model a stand-in"
        return text


@contextmanager
def started():
    with chat(answer) as model, running(Driver("Android")) as driver, serve(lambda *_: (200, b"")) as collector:
        yield StandIns(model, driver, collector)
