"""Ray places the actors and notices their loss. This gives each free one a job, and notes what was lost."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any
from unittest.mock import patch

from ..errors import DeviceError, InputError

# A job that takes this many workers with it is the cause of their loss, and so is a seat that loses as many unused.
LOSSES = 3
# Long enough to end a gesture and a remote session.
CLOSE_SECONDS = 20


@dataclass(frozen=True, eq=False)
class Seat:
    """A place for one actor, which has the methods `open()` and `run(job)`."""

    name: str
    start: Callable[[], Any]


@contextmanager
def cluster() -> Iterator[Any]:
    """Gives the `ray` module, connected."""
    try:
        ray = import_module("ray")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("a fleet needs Ray: pip install 'tapsight[fleet]'", name="ray") from error
    with ExitStack() as stack:
        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            if os.environ.get("RAY_ADDRESS"):
                ray.init()
            else:
                # Whoever reaches Ray's ports can run code, so one that nobody asked for listens on loopback alone.
                quiet = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
                stack.enter_context(patch.dict(os.environ, quiet))
                stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
                ray.init(address="local", include_dashboard=False)
        yield ray


def spread(
    ray: Any,
    names: list[str],
    seats: list[Seat],
    job: Callable[[str], object],
    note: Callable[[str], None],
    start_seconds: float,
) -> Iterator[tuple[dict[str, Any], Any]]:
    """Gives each name's case, and what else its worker returned. That is None where no worker got through it.

    Ray retries an actor's call only on that same actor, so it would wait for ever for a device that is gone. Nor does
    it tell the call or its caller that it was retried.
    """
    waiting, unfinished = deque(names), len(names)
    lost: dict[str, list[str]] = defaultdict(list)
    starts: Counter[Seat] = Counter()
    actors: dict[Seat, Any] = {}
    free: deque[Seat] = deque()
    # An actor that is opening has no name.
    busy: dict[Any, tuple[Seat, str | None]] = {}

    def start(seat: Seat) -> None:
        starts[seat] += 1
        actors[seat] = seat.start()
        busy[actors[seat].open.remote()] = seat, None

    def given_up(name: str, reason: str) -> tuple[dict[str, Any], None]:
        return {"name": name, "verdict": "could_not_run", "reason": reason, "lost_workers": lost[name]}, None

    try:
        for seat in seats if names else ():
            start(seat)
        while unfinished:
            while waiting and free:
                seat, next_name = free.popleft(), waiting.popleft()
                busy[actors[seat].run.remote(job(next_name))] = seat, next_name
            patience = None if any(name is not None for _, name in busy.values()) else start_seconds
            if not busy or not (ready := ray.wait(list(busy), timeout=patience)[0]):
                for seat, _ in busy.values():
                    note(f"{seat.name} was left out: it did not start in {start_seconds:g} seconds")
                yield from (given_up(name, "no worker was left to run it") for name in waiting)
                return
            seat, name = busy.pop(ready[0])
            try:
                outcome = ray.get(ready[0])
            except ray.exceptions.RayError as error:
                cause = getattr(error, "cause", None)
                if isinstance(cause, InputError):
                    raise InputError(f"{seat.name}: {cause}") from None
                ray.kill(actors.pop(seat))
                how = (
                    str(cause)
                    if isinstance(cause, Exception)
                    else f"its process or node ended ({type(error).__name__})"
                )
                # A device that will not open, or that a person has taken, stays out. Another process may do better.
                stays_out = isinstance(cause, InterruptedError) or (name is None and isinstance(cause, DeviceError))
                if stays_out or starts[seat] >= LOSSES:
                    note(f"{seat.name} was left out: {how}")
                else:
                    start(seat)
                if name is not None:
                    lost[name].append(f"{seat.name}: {how}")
                    if len(lost[name]) < LOSSES:
                        waiting.append(name)
                    else:
                        unfinished -= 1
                        yield given_up(name, f"{LOSSES} workers were lost on it")
                continue
            free.append(seat)
            if name is not None:
                unfinished, starts[seat] = unfinished - 1, 0
                yield outcome[0] | {"lost_workers": lost.pop(name, [])}, outcome[1]
    finally:
        _dismiss(ray, list(actors.values()))


def _dismiss(ray: Any, actors: list[Any]) -> None:
    """A device farm bills a session until it is ended, so each actor gets a moment to do that."""
    closing = [actor.close.remote() for actor in actors]
    ray.wait(closing, num_returns=len(closing), timeout=CLOSE_SECONDS)
    for actor in actors:
        ray.kill(actor)
