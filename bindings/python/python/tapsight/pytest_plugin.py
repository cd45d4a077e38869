"""Gives tests a `game` fixture, and attaches a report to each that fails. pytest finds it by itself."""

import os
import re
import shutil
import tempfile
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from ._native import Game, connect
from .errors import DeviceError, TapsightError

# Each is an option --tapsight-NAME, a variable TAPSIGHT_NAME and an ini key tapsight_NAME, in that order.
SETTINGS = {
    "device": "the device for the game fixture, spelt as for `tapsight play`",
    "capabilities": "its WebDriver capabilities: JSON, or a file that holds it",
    "app": "what is launched before each test: a package or bundle id, a URL, or a program",
    "install": "a build to install before the first test",
    "reset": "how the app is put back before each test: erase, restart or none (default: restart)",
    "pack": "the pack that names its icons, for calls such as click_at",
    "model": "the chat model for calls such as caption_screen",
    "model_url": "that model's server",
    "out": "where the reports of failed tests go (default: ./tapsight-runs)",
}
RESETS = ("erase", "restart", "none")
# The most characters of a test's name in its folder's, since Windows limits a path's length.
SLUG_LENGTH = 60


@dataclass
class _Test:
    """A test that has the fixture. Its own run, and any that it starts, go into `folder`."""

    game: Game
    folder: Path
    has_failed: bool = False


class _Connection:
    """One device for the whole session, which is connected to again after it has failed."""

    def __init__(self, config: pytest.Config) -> None:
        self.config, self.install = config, _setting(config, "install")
        self.game: Game | None = None
        self.is_launched = False

    def open(self, device: str) -> Game:
        names = ("capabilities", "pack", "model", "model_url")
        capabilities, pack, model, model_url = (_setting(self.config, name) for name in names)
        self.game = self.game or connect(device, capabilities, pack=pack, model=model, model_url=model_url)
        if self.install:
            self.game.install(os.path.abspath(self.install) if os.path.exists(self.install) else self.install)
            self.install = None
        return self.game

    def close(self) -> None:
        if self.game:
            self.game.close()
        self.game, self.is_launched = None, False


_TEST = pytest.StashKey[_Test]()
_CONNECTION = pytest.StashKey[_Connection]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tapsight")
    for name, about in SETTINGS.items():
        group.addoption(f"--tapsight-{name.replace('_', '-')}", metavar=name.upper(), help=about)
        parser.addini(f"tapsight_{name}", about)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "tapsight(app, reset): how the game fixture starts for this test")


def _setting(config: pytest.Config, name: str) -> str | None:
    given = config.getoption(f"tapsight_{name}") or os.environ.get(f"TAPSIGHT_{name.upper()}")
    return str(given or config.getini(f"tapsight_{name}")) or None


@pytest.fixture(scope="session")
def _tapsight_connection(pytestconfig: pytest.Config) -> Iterator[_Connection]:
    connection = pytestconfig.stash[_CONNECTION] = _Connection(pytestconfig)
    yield connection
    connection.close()


def _start(request: pytest.FixtureRequest, connection: _Connection) -> Game:
    config, marked = request.config, {}
    for marker in reversed(list(request.node.iter_markers("tapsight"))):
        marked.update(marker.kwargs)
    if unknown := marked.keys() - {"app", "reset"}:
        pytest.fail(f"the tapsight marker takes app and reset, and not {', '.join(unknown)}", pytrace=False)
    if not (device := _setting(config, "device")):
        pytest.fail("the game fixture needs a device: give --tapsight-device, or set TAPSIGHT_DEVICE", pytrace=False)
    is_sample = device.startswith("sample")
    if int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)) > 1 and not (is_sample or device.startswith("webdriver")):
        pytest.fail("several pytest workers cannot share one screen: run them without -n", pytrace=False)
    app = marked.get("app") or _setting(config, "app") or ("sample" if is_sample else None)
    # Only the sample game's save is nobody's.
    usual = "erase" if is_sample else "restart" if app else "none"
    reset = (marked.get("reset") or _setting(config, "reset") or usual).lower()
    if reset not in RESETS or (reset != "none" and not app):
        pytest.fail(f"reset is {reset!r}: use erase or restart with an app, or none", pytrace=False)
    try:
        game = connection.open(device)
        if app and reset != "none":
            game.restart(app, erase=reset == "erase")
        elif app and not ((connection.is_launched or is_sample) and game.app_state()[0] in ("foreground", "unknown")):
            game.launch(app)
    except TapsightError as error:
        if isinstance(error, DeviceError):
            connection.close()
        # A traceback shows arguments, and a device's URL may hold a password.
        raise pytest.fail.Exception(f"{type(error).__name__}: {error}", pytrace=False) from None
    connection.is_launched = True
    return game


@pytest.fixture
def game(
    request: pytest.FixtureRequest, _tapsight_connection: _Connection, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Game]:
    """A `tapsight.Game` whose app has just been started. A device that cannot be had is an error, never a skip."""
    game = _start(request, _tapsight_connection)
    out = _setting(request.config, "out") or os.environ.get("TAPSIGHT_RUNS") or "tapsight-runs"
    parent = request.config.invocation_params.dir / out
    parent.mkdir(parents=True, exist_ok=True)
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", request.node.name).strip("-")[:SLUG_LENGTH]
    folder = Path(tempfile.mkdtemp(prefix=f"{slug}-", dir=parent))
    # A CI server may collect it as another user.
    folder.chmod(parent.stat().st_mode)
    test = request.node.stash[_TEST] = _Test(game, folder)
    monkeypatch.setenv("TAPSIGHT_RUNS", str(folder))
    game.begin_report(request.node.nodeid, folder)
    yield game
    try:
        game.end_report()
    except DeviceError:  # The test closed it.
        _tapsight_connection.close()
    if not test.has_failed:
        shutil.rmtree(folder, ignore_errors=True)


# The older kind of wrapper, since this is loaded into every pytest from 7 on.
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    test = item.stash.get(_TEST, None)
    if test is None or test.has_failed or not report.failed or call.when == "teardown":
        return
    test.has_failed = True
    try:
        test.game.end_report(call.excinfo.exconly() if call.excinfo else str(report.longrepr))
    except DeviceError:  # The test closed it, and the report has all up to then.
        item.config.stash[_CONNECTION].close()
    if call.excinfo and call.excinfo.errisinstance(DeviceError):
        item.config.stash[_CONNECTION].close()
    pages = [test.folder / "report.html", *sorted(test.folder.glob("[0-9]*/report.html"))]
    # As part of the failure's own text, it reaches the terminal and the JUnit file whatever is captured.
    if add_section := getattr(report.longrepr, "addsection", None):
        add_section("tapsight", "\n".join(f"Report: {page}" for page in pages))
    # JUnit's properties are taken from the teardown's report, which is made from the item.
    for properties in (item.user_properties, report.user_properties):
        properties.extend(("tapsight_report", str(page)) for page in pages)
