"""The actors. Each `run` returns a case, and the files that go with it."""

import socket
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .._native import Picture, Suite, _Bench, set_threads
from ..errors import DeviceError, ImageError

# The most characters of a value that a report shows.
SHOWN = 200

Files = dict[str, bytes]


class DeviceWorker:
    """Holds one device. `close` comes on a second thread, and breaks off a case that is running."""

    def __init__(self, path: str, fingerprint: str, options: dict[str, object]) -> None:
        self.path, self.fingerprint, self.options = path, fingerprint, options
        self.bench: _Bench | None = None
        self.closing, self.turn = threading.Event(), threading.Lock()

    def open(self) -> None:
        with self.turn:
            self._open()

    def _open(self) -> _Bench:
        if self.bench is None:
            where = socket.gethostname()
            if not Path(self.path).exists():
                raise DeviceError(f"{where} has no {self.path}: put it there, or give Ray a working_dir")
            if (suite := Suite(self.path)).fingerprint != self.fingerprint:
                raise DeviceError(f"{where} has another version of {self.path}, or of its pack")
            self.bench = _Bench(suite, self.options)
        self.bench.open()
        return self.bench

    def run(self, name: str) -> tuple[dict[str, Any], Files]:
        with self.turn, tempfile.TemporaryDirectory(prefix="tapsight-") as folder:
            case = self._open().run_case(name, folder, self._check_closing)
            if (last := case["attempts"][-1])["verdict"] == "unfinished":
                # A person has taken the device. A failure from before that still stands.
                self.closing.set()
                if case["verdict"] != "failed":
                    raise InterruptedError(last["reason"])
            if case["verdict"] == "could_not_run":
                # A device that has gone would fail every case at once, and take them all from those that work.
                self._open()
            files = (path for path in Path(folder).rglob("*") if path.is_file())
            return case, {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    def _check_closing(self) -> None:
        if self.closing.is_set():
            raise InterruptedError("the device was given up")

    def close(self) -> None:
        self.closing.set()
        with self.turn:
            self.bench = None


class ImageWorker:
    """Looks at one image after another, on one processor."""

    def __init__(self, look: Callable[[Picture], object]) -> None:
        self.look = look

    def open(self) -> None:
        set_threads(1)

    def run(self, job: tuple[str, int, bytes | OSError]) -> tuple[dict[str, Any], tuple[Files, dict[str, object]]]:
        (name, number, contents), started = job, time.monotonic()
        picture, values = None, {}
        try:
            if isinstance(contents, OSError):
                raise ImageError(f"cannot read {name}: {contents.strerror}")
            values[name] = value = self.look(picture := Picture(contents))
            # A comparison of pixels gives NumPy's own False.
            is_false = isinstance(value, bool | np.bool_) and not value
            verdict, reason = "failed" if is_false else "passed", repr(value)[:SHOWN]
        except AssertionError as error:
            verdict, reason = "failed", str(error) or "an assertion failed"
        except Exception as error:  # The function is the caller's, and one bad image must not end the batch.
            verdict, reason = "could_not_run", f"{type(error).__name__}: {error}"
        folder, seconds = f"attempts/{number:03}/1", round(time.monotonic() - started, 3)
        files = {f"{folder}/image.png": picture._repr_png_()} if picture and verdict != "passed" else {}
        stop = {"passed": "done", "failed": "failed"}.get(verdict, "error")
        attempt = {"verdict": verdict, "stop": stop, "reason": reason, "seconds": seconds, "folder": folder}
        attempt |= {"device": socket.gethostname(), "picture": next(iter(files), None)}
        return {"name": name, "attempts": [attempt]}, (files, values)

    def close(self) -> None:
        """It holds nothing."""
