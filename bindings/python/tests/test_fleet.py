"""The parts of a fleet that need no Ray. `scripts/acceptance fleet` runs it on a cluster."""

import numpy as np
import pytest

import tapsight as ts
from tapsight.fleet._workers import ImageWorker


@pytest.mark.parametrize(
    ("value", "verdict"), [(False, "failed"), (np.False_, "failed"), (np.True_, "passed"), ([], "passed")]
)
def test_an_image_fails_on_any_false_and_is_then_kept(value, verdict):
    png = ts.SampleGame(size=(480, 270)).capture()._repr_png_()
    case, (files, _) = ImageWorker(lambda _: value).run(("title.png", 1, png))
    assert case["attempts"][0]["verdict"] == verdict and bool(files) == (verdict == "failed")
