"""A suite's cases on many devices, or a batch of screenshots on many processors, over Ray.

It uses the Ray that is running in this process, or the cluster that RAY_ADDRESS names. With neither, it starts one on
this machine for the call. Install it with `pip install 'tapsight[fleet]'`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from urllib.parse import urlsplit

from .._native import Picture, Suite, SuiteResults, _Ledger
from ..errors import InputError
from ._spread import Seat, cluster, spread
from ._workers import DeviceWorker, ImageWorker

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._native import _CaseOptions

__all__ = ["Batch", "Device", "run_images", "run_suite"]

T = TypeVar("T")

# Longer than a device farm's queue and a large install together.
START_SECONDS = 1200.0


@dataclass(frozen=True, repr=False)
class Device:
    """A device, spelt as for --device, and where its actor runs.

    `ray_options` go to Ray's `options`, as in {"resources": {"rack-2": 0.01}}. With none, a device that only this
    machine can reach is held here, and any other wherever Ray likes.
    """

    spec: str
    capabilities: Mapping[str, Any] | str | os.PathLike[str] | None = None
    ray_options: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        """Without a URL's credentials."""
        host = self._host()
        return self.spec if host is None else f"webdriver:{host}"

    def _host(self) -> str | None:
        if not self.spec.startswith("webdriver"):
            return None
        return urlsplit("//" + self.spec.partition("://")[2].rpartition("@")[2]).hostname or ""

    def _has_one_screen(self) -> bool:
        return not self.spec.startswith(("sample", "webdriver"))

    def _is_local(self) -> bool:
        return self._has_one_screen() or self._host() in ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Batch(Generic[T]):
    """What came of a batch: a case for each image, and what `look` returned for each on which it did not raise."""

    results: SuiteResults
    values: dict[str, T]


def run_suite(
    suite: Suite | str | os.PathLike[str],
    devices: Iterable[Device | str],
    *,
    on_case: Callable[[dict[str, Any]], object] | None = None,
    start_seconds: float = START_SECONDS,
    **options: Unpack[_CaseOptions],
) -> SuiteResults:
    """Runs each case once, on whichever device is free, and keeps one index and one JUnit file on this machine.

    A case whose worker or device is lost goes to another, and lists that in its `lost_workers`. A device that cannot
    be opened is left out, with a note. The options are those of `Suite.run`. Each node reads the suite and the build
    from the same paths as this one, or from Ray's `working_dir`.
    """
    suite = suite if isinstance(suite, Suite) else Suite(suite)
    fleet = [
        it if isinstance(it, Device) else Device(it) for it in ([devices] if isinstance(devices, str) else devices)
    ]
    if not fleet or {"device", "capabilities"} & options.keys():
        raise InputError("name the devices in `devices`, each as text or as a fleet.Device with its capabilities")
    for at, device in enumerate(fleet):
        if device._has_one_screen() and device in fleet[:at]:
            raise InputError(f"{device} is named twice, and two cases cannot share a screen")
    ledger = _Ledger(suite, options)
    plan = ledger.save()

    with cluster() as ray:
        context = ray.get_runtime_context()
        here = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(context.get_node_id(), soft=False)

        def portable(value: object) -> object:
            """A worker has a working directory of its own, unless Ray ships ours."""
            is_file = isinstance(value, str | os.PathLike) and os.path.exists(value)
            stays = not is_file or context.runtime_env.get("working_dir")
            return value if stays else os.path.abspath(str(value))

        def seat(device: Device) -> Seat:
            given = {**options, "device": device.spec, "capabilities": device.capabilities}
            given |= {key: portable(given.get(key)) for key in ("app", "install", "capabilities")}
            place = device.ray_options or {"scheduling_strategy": here if device._is_local() else "SPREAD"}
            # It mostly waits for its device, so a small machine can hold many.
            actor = ray.remote(DeviceWorker).options(**{"num_cpus": 0, **place, "max_concurrency": 2})
            return Seat(repr(device), lambda: actor.remote(portable(suite.path), suite.fingerprint, given))

        jobs = [name for name, verdict in plan.verdicts.items() if verdict == "unfinished"]
        try:
            for case, files in spread(ray, jobs, list(map(seat, fleet)), str, ledger.note, start_seconds):
                _store(plan.folder, files or {})
                recorded = ledger.record(case)
                if on_case:
                    on_case(recorded)
        finally:
            results = ledger.save()
    return results


def run_images(
    images: Iterable[str | os.PathLike[str]],
    look: Callable[[Picture], T],
    *,
    workers: int | None = None,
    name: str = "screenshots",
    out: str | os.PathLike[str] | None = None,
    start_seconds: float = START_SECONDS,
) -> Batch[T]:
    """Calls `look`, such as `tapsight.find_marks`, on each image file. The files are sent from this machine.

    An image fails where `look` raises an AssertionError or returns False, and could not run where it raises anything
    else. There is one worker for each processor of the cluster, unless `workers` says how many.
    """
    if isinstance(images, str | os.PathLike) or (workers is not None and workers < 1):
        raise InputError("give a list of image files, and 1 or more workers")
    numbers = {path: number for number, path in enumerate(dict.fromkeys(os.fspath(image) for image in images), 1)}
    if not numbers:
        raise InputError("there is no image")
    ledger = _Ledger((name, list(numbers)), {"out": out})
    values: dict[str, T] = {}
    folder = ledger.save().folder

    def job(path: str) -> tuple[str, int, bytes | OSError]:
        try:
            return path, numbers[path], Path(path).read_bytes()
        except OSError as error:
            return path, numbers[path], error

    with cluster() as ray:
        actor = ray.remote(ImageWorker).options(num_cpus=1, scheduling_strategy="SPREAD")
        count = min(workers or max(1, int(ray.cluster_resources().get("CPU", 1))), len(numbers))
        seats = [Seat(f"worker {number + 1}", lambda: actor.remote(look)) for number in range(count)]
        try:
            for case, extra in spread(ray, list(numbers), seats, job, ledger.note, start_seconds):
                files, returned = extra or ({}, {})
                _store(folder, files)
                values.update(returned)
                ledger.record(case)
        finally:
            results = ledger.save()
    return Batch(results, {path: values[path] for path in numbers if path in values})


def _store(folder: Path, files: Mapping[str, bytes]) -> None:
    """A case is recorded only after this, so no result names a file that is cut off."""
    for name, contents in files.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve() / "attempts"):
            raise InputError(f"a worker sent {name!r}, which is outside the results")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
