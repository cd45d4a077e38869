"""PIL images as arrays. The native module imports this only when it is given one."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .errors import ImageError

if TYPE_CHECKING:
    from PIL.Image import Image


def to_array(image: "Image") -> NDArray[np.uint8]:
    """The image as 8-bit gray, RGB or RGBA."""
    if image.mode in ("I", "F"):  # Pillow's own conversion would clip them, to black or to white.
        raise ImageError(f"a PIL image of mode {image.mode} has no fixed range of brightness: convert it to 8 bits")
    try:
        if image.mode.startswith("I;16"):  # Pillow's own conversion would clip these to white.
            return np.asarray(np.asarray(image) >> 8, np.uint8)
        has_alpha = "transparency" in image.info or image.mode in ("RGBA", "RGBa", "LA", "PA")
        mode = "RGBA" if has_alpha else "L" if image.mode == "L" else "RGB"
        return np.asarray(image if image.mode == mode else image.convert(mode))
    except (OSError, ValueError) as error:  # Pillow reads a file's pixels only now.
        raise ImageError(f"cannot read {getattr(image, 'filename', '') or 'the PIL image'}: {error}") from error
