"""What tapsight raises. Finding nothing is not an error: that is None or an empty list."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Picture


class TapsightError(Exception):
    """The base of every error that tapsight raises."""


class InputError(TapsightError, ValueError):
    """An argument cannot be used."""


class ImageError(InputError):
    """An image is missing, empty, cut off, too large or of an unknown format."""


class PackError(InputError):
    """A pack cannot be used. Each of `problems` has a "file", "line", "cause" and "suggestion"."""

    def __init__(self, message: str, problems: list[dict[str, str | int | None]]) -> None:
        super().__init__(message, problems)
        self.problems = problems

    def __str__(self) -> str:
        return str(self.args[0])


class DeviceError(TapsightError):
    """A device cannot be reached, or stopped answering."""


class ModelError(TapsightError):
    """A model is missing, or would not run. The text says what to do."""


class GuardError(TapsightError):
    """A guard forbids an input, so nothing was sent. `allow` lifts one by its name."""


class OutputError(TapsightError, OSError):
    """A file or folder cannot be written."""


class ScreenError(TapsightError, AssertionError):
    """The screen was not as a test expected. `picture` is the frame with the nearest miss on it, saved at `path`."""

    def __init__(self, message: str, picture: "Picture | None" = None, path: Path | None = None) -> None:
        super().__init__(message)
        self.picture, self.path = picture, path

    def __reduce__(self) -> tuple[object, ...]:
        """Without the picture, so that it can cross from a worker process."""
        return type(self), (*self.args, None, self.path)
