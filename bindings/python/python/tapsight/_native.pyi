from collections.abc import Sequence
from os import PathLike
from typing import Protocol, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

class _PilImage(Protocol):
    def getbands(self) -> tuple[str, ...]: ...

_Path: TypeAlias = str | PathLike[str]
_Image: TypeAlias = NDArray[np.uint8] | _PilImage | Picture | _Path | bytes | bytearray | memoryview
_Box: TypeAlias = tuple[int, int, int, int]
_BoxLike: TypeAlias = Sequence[float]
_Point: TypeAlias = tuple[float, float]

__version__: str

def set_threads(count: int) -> None: ...
def run_command(argv: Sequence[str]) -> int: ...

@final
class Picture:
    def __new__(cls, image: _Image) -> Picture: ...
    @property
    def size(self) -> tuple[int, int]: ...
    def save(self, path: _Path) -> None: ...
    def to_numpy(self) -> NDArray[np.uint8]: ...
    def _repr_png_(self) -> bytes: ...

# Boards

# Playing

# Templates

# Screens
