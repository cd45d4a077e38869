"""Getting models, and the engines' manners inside a process."""

import json
import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from test_full_disk import LIMITED

import tapsight as ts

WEIGHTS = "dinov2-small/model.safetensors"


@pytest.fixture
def hub():
    """It serves the real DINOv2, cut off the first time. As a proxy it refuses."""
    weights = Path(os.environ["TAPSIGHT_MODELS"], WEIGHTS).read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.headers["Range"])
            start = int((self.headers["Range"] or "0").strip("bytes=-"))
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(weights) - start))
            self.end_headers()
            self.wfile.write(weights[start:] if start else weights[:1_000_000])

        def do_CONNECT(self):
            server.asked.append(self.path)
            self.send_error(403)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def start(tmp_path, hub):
    """Starts a command on a machine with no models, whose hub is ours."""
    ours = ("TAPSIGHT_", "HF_", "HUGGINGFACE_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env = {name: value for name, value in env.items() if not name.upper().endswith("_PROXY")}
    env |= {"HF_HOME": str(tmp_path / "home"), "HF_ENDPOINT": hub.url}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda *words, **more: subprocess.Popen(words, cwd=tmp_path, env=env | more, **pipes)


def finish(process):
    out, err = process.communicate(timeout=120)
    return process.returncode, out, err


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def test_two_processes_share_one_resumed_download_and_fill_a_folder(start, hub):
    both = [start("tapsight", "models", "fetch", "dinov2", *more) for more in ([], ["--to", "carried"])]
    assert [finish(process)[0] for process in both] == [0, 0]
    assert hub.asked == [None, "bytes=1000000-"]
    status, out, _ = finish(start("tapsight", "models", "list", "--json", TAPSIGHT_MODELS="carried"))
    assert status == 1 and [file["state"] for file in json.loads(out)["files"]] == ["ready"] + ["missing"] * 3


@pytest.mark.parametrize(("handler", "ending"), [("SIG_IGN", 3), ("SIG_DFL", -signal.SIGXFSZ)], ids=["full", "killed"])
def test_a_download_that_cannot_be_written_leaves_no_model_and_is_taken_up_again(start, hub, handler, ending):
    limited = [sys.executable, "-B", "-c", LIMITED.format(limit=2_000_000, handler=handler)]
    # First in the cache, and then in a folder that is filled from it.
    for more, variables in [([], {}), (["--to", "carried"], {"TAPSIGHT_MODELS": "carried"})]:
        status, _, err = finish(start(*limited, "models", "fetch", "dinov2", *more))
        assert status == ending and (ending < 0 or "cannot write" in err), err
        listed = json.loads(finish(start("tapsight", "models", "list", "--json", **variables))[1])
        assert listed["files"][0]["state"] == "missing"
        assert finish(start("tapsight", "models", "fetch", "dinov2", *more))[0] == 0
    assert hub.asked == [None, "bytes=1000000-", "bytes=2000000-"]


def test_a_proxy_is_used_and_a_failure_says_what_to_do(start, hub):
    address = hub.url.removeprefix("http://")
    status, _, err = finish(start("tapsight", "models", "fetch", HF_ENDPOINT=f"https://{address}", HTTPS_PROXY=hub.url))
    assert hub.asked == [address]
    assert status == 3 and "tapsight models fetch dinov2 --to DIR" in err


def test_the_package_brings_its_onnxruntime_without_importing_it(start):
    def listed(*command, **variables):
        return json.loads(finish(start(*command, "models", "list", "--json", **variables))[1])

    wheel = listed(sys.executable, "-m", "tapsight")
    assert wheel["engine"] == "ort" and Path(wheel["onnxruntime"]).is_absolute()
    assert listed("tapsight")["engine"] == "tract"
    assert listed(sys.executable, "-m", "tapsight", TAPSIGHT_ENGINE="Tract")["engine"] == "tract"
    python("import sys, tapsight; assert 'onnxruntime' not in sys.modules")


def test_bad_settings_are_named(start):
    status, _, err = finish(start("tapsight", "models", "list", TAPSIGHT_ENGINE="abacus"))
    assert status == 2 and "TAPSIGHT_ENGINE" in err and "tract, ort" in err
    status, _, err = finish(start("tapsight", "models", "list", TAPSIGHT_ENGINE="cuda"))
    assert status == 3 and "TAPSIGHT_ONNXRUNTIME" in err
    with pytest.raises(ts.InputError, match=WEIGHTS):
        ts.use_models(files={"dinov2": b""})


PRELUDE = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np, tapsight as ts
picture = np.random.default_rng(0).integers(0, 255, (60, 60, 3), np.uint8)
threads = lambda: len(os.listdir("/proc/self/task"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_the_engine_follows_set_threads_and_works_on_after_a_fork():
    python(f"""{PRELUDE}
alone, embedder = threads(), ts.Embedder()
ts.set_threads(3)
first = embedder.embed([picture])
assert threads() >= alone + 2
for use in (True, False):
    if not (child := os.fork()):
        same = not use or np.allclose(embedder.embed([picture]), first, atol=1e-4)
        del embedder
        ts.use_models()
        os._exit(0 if same else 1)
    assert os.waitpid(child, 0)[1] == 0
ts.set_threads(1)
assert np.allclose(embedder.embed([picture]), first, atol=1e-4) and threads() == alone
""")


def test_the_engine_keeps_no_telemetry(tmp_path):
    python(f"""{PRELUDE}
for name in ("CI", "ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME"):
    os.environ.pop(name, None)
os.environ["HOME"] = {str(tmp_path)!r}
ts.Embedder().embed([picture])
""")
    assert not list(tmp_path.iterdir())


def test_a_missing_model_says_how_to_get_it_and_one_in_memory_needs_no_file(tmp_path):
    python(f"""{PRELUDE}
import pytest
weights = open(os.path.join(os.environ["TAPSIGHT_MODELS"], {WEIGHTS!r}), "rb").read()
ts.use_models(folder={str(tmp_path)!r})
with pytest.raises(ts.ModelError, match="tapsight models fetch dinov2"):
    ts.Embedder()
ts.use_models(folder={str(tmp_path)!r}, files={{{WEIGHTS!r}: weights}})
assert len(ts.Embedder().embed([picture])) == 1
""")
