import os
import re
import shutil

import pytest
import stand_ins as servers
from workshop import furnish

# Whatever else is set, such as a key, a display or a proxy, could lead a snippet somewhere real.
KEPT = re.compile(r"PATH|HOME|TMPDIR|LANG|(LC_|LD_|ORT_|PYTHON|PYTEST_|RUSTUP_).*|TAPSIGHT_(MODELS|ONNXRUNTIME)")


@pytest.fixture(scope="session")
def bare_environment():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if not KEPT.fullmatch(name)]:
            patch.delenv(name)
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def furnished(tmp_path_factory, bare_environment, stand_ins):
    furnish(folder := tmp_path_factory.mktemp("furnished"), stand_ins.redirect)
    return folder


@pytest.fixture
def workshop(furnished, tmp_path, monkeypatch):
    """Works in a fresh folder that holds what the snippets name."""
    monkeypatch.chdir(folder := shutil.copytree(furnished, tmp_path / "work", symlinks=True))
    return folder


@pytest.fixture(scope="session")
def stand_ins():
    with servers.started() as started:
        yield started
