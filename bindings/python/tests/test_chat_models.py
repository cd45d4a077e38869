"""A chat model as the chooser: where keys go, and a real model in llama.cpp's server."""

import json
import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import tapsight as ts

GAME = "sample:1,start=board"


def play(folder, *words, **variables):
    env = {name: value for name, value in os.environ.items() if not name.endswith(("_KEY", "_BEDROCK"))} | variables
    command = ["tapsight", "play", "--device", GAME, "--moves", "1", "--ask", "always", "--out", "run", *words]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)


@pytest.fixture
def refusing_server():
    """It refuses every key, and repeats it as real servers do."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            server.heads.append(str(self.headers))
            self.send_response(401)
            self.end_headers()
            self.wfile.write(json.dumps({"error": {"message": f"bad key in {self.headers}"}}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heads, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("model", ["gpt-4o", "openai::gpt-4o", "anthropic::claude-haiku-4-5", "bedrock::nova"])
def test_a_providers_key_never_goes_to_another_url(tmp_path, refusing_server, model):
    keys = dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"], "sk-for-the-provider")
    done = play(tmp_path, "--model", model, "--model-url", refusing_server.url, **keys)
    assert done.returncode == 3 and "TAPSIGHT_MODEL_KEY" in done.stderr
    assert len(refusing_server.heads) == 1 and "sk-for-the-provider" not in refusing_server.heads[0]


def test_in_a_comparison_the_key_goes_to_one_server_alone(tmp_path, refusing_server, monkeypatch):
    monkeypatch.setenv("TAPSIGHT_MODEL_KEY", "sk-for-my-server")
    ts.Picture(ts.SampleGame(1, start="board").capture()).save(tmp_path / "board.png")
    models = ["mine", "other@" + refusing_server.url.replace("127.0.0.1", "localhost")]
    ts.compare([tmp_path / "board.png"], models, model_url=refusing_server.url, out=tmp_path / "out")
    assert {("localhost" in head, "sk-for" in head) for head in refusing_server.heads} == {(False, True), (True, False)}


def test_the_servers_own_key_is_sent_and_shows_nowhere(tmp_path, refusing_server):
    done = play(tmp_path, "--model-url", refusing_server.url, TAPSIGHT_MODEL_KEY="sk-for-my-server\n")
    assert "Bearer sk-for-my-server\n" in refusing_server.heads[0]
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"401" in written and b"sk-for-my" not in written + done.stdout.encode() + done.stderr.encode()


def test_a_model_that_hangs_ends_the_run_with_no_input(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url, game = f"http://127.0.0.1:{silent.getsockname()[1]}", ts.SampleGame(1, size=(480, 270), elements=True)
        run = ts.play(game, model_url=url, model_timeout=0.1, ask="always", text=False, out=tmp_path / "run")
    assert run.stop == "no_answer" and "time-out" in run.reason and game.truth().accepted_inputs == 0
    assert ts.Run(tmp_path / "run").reason == run.reason


@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("claude-haiku-4-5", "ANTHROPIC_API_KEY"),
        ("gpt-5-mini", "OPENAI_API_KEY"),
        ("gemini-2.5-flash", "GEMINI_API_KEY"),
        ("bedrock::us.amazon.nova-lite-v1:0", "AWS_BEARER_TOKEN_BEDROCK"),
    ],
)
def test_a_missing_key_is_named_before_anything_is_played(tmp_path, refusing_server, model, variable):
    # The proxy would catch a request.
    done = play(tmp_path, "--model", model, HTTPS_PROXY=refusing_server.url, TAPSIGHT_MODEL_KEY="sk-for-my-server")
    assert done.returncode == 3 and f"set {variable}" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.real_model
@pytest.mark.parametrize(("server", "refusals"), [("TEST_MODEL_URL", 1), ("TEST_VISION_MODEL_URL", 0)])
def test_a_real_model_chooses(server, refusals):
    if server not in os.environ:
        pytest.skip("run it through scripts/with-chat-model")
    game = ts.SampleGame(1, start="board")
    run = ts.play(game, model="smollm2", model_url=os.environ[server], ask="always", steps=2, text=False, save=False)
    assert [step.by for step in run.steps] == ["model", "model"], run.to_dict()
    # The text-only server refuses the first picture, and is sent no more.
    assert run.calls >= 2 + refusals and run.tokens > 200
    assert game.truth().illegal_swaps == 0
