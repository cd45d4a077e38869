import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import tapsight as ts

RGBA = np.random.default_rng(1).integers(0, 256, (12, 20, 4), np.uint8)
RGB = RGBA[..., :3].copy()


def seen(image):
    return ts.Picture(image).to_numpy()


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "array",
    [
        RGB,
        RGBA,
        RGB[..., 0],
        RGB[2:9, 3:11],
        RGB[::-1],
        RGB[::-2, 4:, ::-1],
        RGB[:, ::-1],
        RGB[:, ::2],
        RGB[:1],
        RGB[:, :1],
        RGBA[..., :3],
        RGBA[..., ::-1],
        RGB.transpose(1, 0, 2),
        np.asfortranarray(RGB),
        np.broadcast_to(RGB[:1], RGB.shape),
    ],
)
def test_any_strides_show_the_same_pixels(array):
    assert np.array_equal(seen(array), array)


def test_paths_bytes_and_pil_images_agree(tmp_path):
    path = tmp_path / "盤面 é.jpg"
    path.write_bytes(png := encoded(Image.fromarray(RGB)))
    for image in (path, str(path), png, bytearray(png), memoryview(png), Image.fromarray(RGB), ts.Picture(RGB)):
        assert np.array_equal(seen(image), RGB)


@pytest.mark.parametrize(("mode", "shown"), [("P", "RGB"), ("LA", "RGBA"), ("L", "L"), ("RGBA", "RGBA")])
def test_palette_gray_and_alpha(mode, shown):
    image = Image.fromarray(RGB).convert(mode)
    assert np.array_equal(seen(image), image.convert(shown))
    assert np.array_equal(seen(encoded(image)), image.convert(shown))


def test_sixteen_bit_gray_is_scaled_not_clipped():
    image = Image.fromarray(RGB[..., 0].astype(np.uint16) * 257)
    assert np.array_equal(seen(image), RGB[..., 0])
    assert np.array_equal(seen(encoded(image)), RGB[..., 0])


@pytest.mark.parametrize("mode", ["I", "F"])
def test_pil_images_with_no_fixed_range_are_refused_not_clipped(mode):
    with pytest.raises(ts.ImageError, match=f"mode {mode} "):
        seen(Image.fromarray(RGB).convert(mode))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_exif_rotation_is_applied(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = Image.fromarray(RGB)
    assert np.array_equal(seen(encoded(image, kind, exif=exif)), np.rot90(seen(encoded(image, kind)), -1))


@pytest.mark.parametrize(("kind", "options"), [("JPEG", {"progressive": True}), ("WEBP", {"quality": 80})])
def test_cut_off_files_are_refused(kind, options):
    whole = encoded(Image.fromarray(RGB), kind, **options)
    assert seen(whole).shape == RGB.shape
    with pytest.raises(ts.ImageError, match="cut off"):
        seen(whole[:-10])


def test_oversized_images_are_refused():
    png = bytearray(encoded(Image.fromarray(RGB)))
    png[16:24] = struct.pack(">II", 20_000, 20_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    for image in (png, np.broadcast_to(RGB[:1, :1], (20_000, 20_000, 3))):
        with pytest.raises(ts.ImageError, match="100 megapixels"):
            seen(image)


@pytest.mark.parametrize("image", [RGB.astype(float), RGB[..., :2], RGB[:0], RGB[None], b"", "missing.png"])
def test_bad_images_raise_a_value_error_of_ours(image):
    with pytest.raises(ts.ImageError) as raised:
        seen(image)
    assert isinstance(raised.value, ValueError)


def test_other_types_are_a_type_error():
    with pytest.raises(TypeError, match="not NoneType"):
        seen(None)
