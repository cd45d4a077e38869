"""What the play-test tests share: the official MCP client, games that misbehave, and a repository to play in."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"
SECRET = "xyzzy-7731-private"


def game(wire, *words):
    """The test game, on a pipe, a terminal or JSON lines."""
    return " ".join([f"{wire}:{sys.executable} -S -E {HERE / 'unruly.py'} {wire}", *map(str, words)])


def tapsight(*words, status=0, **options):
    done = subprocess.run(["tapsight", *map(str, words)], capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def log(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


class Player:
    def __init__(self, portal, client):
        self.portal, self.client, self.replies, self.revision = portal, client, [], 0

    def call(self, tool, **arguments):
        self.last = self.portal.call(self.client.call_tool, tool, arguments)
        self.replies.append(self.last.model_dump_json())
        value = self.last.structured_content
        assert self.last.is_error == ("error" in value)
        self.revision = value.get("revision", self.revision)
        return value

    def act(self, kind, **arguments):
        usual = {"requestId": os.urandom(8).hex(), "expectedRevision": self.revision, "kind": kind}
        return self.call("action", **usual | arguments)

    def say(self, text, **arguments):
        return self.act("say", text=text, **arguments)


@contextmanager
def gateway(device, out, *words, **client):
    arguments = ["gateway", *(["--device", device] if device else []), "--out", str(out), *map(str, words)]
    server = StdioServerParameters(command="tapsight", args=arguments, env=dict(os.environ))
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        yield Player(portal, stack.enter_context(portal.wrap_async_context_manager(Client(server, **client))))


class Project:
    """A git repository with the lighthouse game and its play-test."""

    def __init__(self, folder):
        self.folder, self.config, self.game = folder, folder / "playtest.yaml", folder / "lighthouse.py"
        shutil.copy(EXAMPLES / "playtest/lighthouse.py", self.game)
        self.settings = yaml.safe_load((EXAMPLES / "playtest/lighthouse.yaml").read_text())
        self.settings["game"]["device"] = f"jsonl:{sys.executable} -S -E lighthouse.py"
        self.git("init", "-q")
        self.set()

    def git(self, *words):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *words], cwd=self.folder, check=True)

    def commit(self):
        self.git("add", "lighthouse.py", "playtest.yaml")
        self.git("commit", "-qm", "change", "--allow-empty")

    def set(self, **settings):
        self.settings |= settings
        self.config.write_text(yaml.safe_dump(self.settings, sort_keys=False))
        self.commit()

    def edit(self, old, new):
        assert old in self.game.read_text()
        self.game.write_text(self.game.read_text().replace(old, new))

    def round(self, number=1):
        return self.folder / f"tapsight-playtests/playtest/{number:04}"

    def do(self, verb, *words, status=0, **options):
        return tapsight("playtest", verb, self.config, *words, status=status, **options)

    def json(self, verb, *words, status=0, **options):
        return json.loads(self.do(verb, "--json", *words, status=status, **options).stdout)
