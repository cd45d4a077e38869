"""Test and play games from their pixels.

An image is a uint8 array (HxWx3 RGB, HxWx4 RGBA or HxW gray), a PIL image, a path or encoded bytes.
A box is (x, y, width, height) and a point is (x, y), in pixels from the top left.
"""

from . import _onnxruntime
from ._native import *  # noqa: F403
from ._native import __version__ as __version__
from .errors import DeviceError as DeviceError
from .errors import GuardError as GuardError
from .errors import ImageError as ImageError
from .errors import InputError as InputError
from .errors import ModelError as ModelError
from .errors import OutputError as OutputError
from .errors import PackError as PackError
from .errors import ScreenError as ScreenError
from .errors import TapsightError as TapsightError

_onnxruntime.offer()
