"""A fleet loses no case with a node, and the same calls run with no cluster."""

import os
import socket
import subprocess
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import tapsight as ts
from tapsight import fleet

PACK = Path(__file__).parents[1] / "examples/sample-pack"
JOBS, ENDED_AFTER = 40, 10
DEVICE = "sample@480x270"


def suite(folder: Path, count: int) -> Path:
    cases = "".join(f"  case-{number}: {{workflow: smoke}}\n" for number in range(count))
    (path := folder / f"{count}.yaml").write_text(
        f"version: 1\npack: {PACK}\ntext: false\nreset: erase\ncases:\n{cases}"
    )
    return path


def check_loopback() -> None:
    listening = subprocess.run(["ss", "-Hltn"], capture_output=True, text=True, check=True).stdout
    addresses = {line.split()[3].rpartition(":")[0] for line in listening.splitlines()}
    assert addresses and all("127.0.0.1" in address for address in addresses), listening


def lose_a_node(folder: Path) -> None:
    ray, cluster = import_module("ray"), import_module("ray.cluster_utils").Cluster()
    small = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
    try:
        cluster.add_node(include_dashboard=False, resources={"desk": 1}, **small)
        doomed = cluster.add_node(resources={"rack": 1}, **small)
        ray.init(address=cluster.address, log_to_driver=False)
        check_loopback()
        done: list[dict[str, Any]] = []

        def on_case(case: dict[str, Any]) -> None:
            done.append(case)
            if len(done) == ENDED_AFTER:
                cluster.remove_node(doomed, allow_graceful=False)

        devices = [fleet.Device(DEVICE, ray_options={"resources": {node: 0.01}}) for node in ("desk", "rack")]
        started = time.monotonic()
        results = fleet.run_suite(suite(folder, JOBS), devices, out=folder / "fleet", on_case=on_case)
    finally:
        ray.shutdown()
        cluster.shutdown()
    retried = [case for case in done if case["lost_workers"]]
    print(f"{results} in {time.monotonic() - started:.0f} s, {len(retried)} retried after the node was ended")
    print(*(f"  {case['name']}: {case['lost_workers']}" for case in retried), sep="\n")
    assert list(results.verdicts.values()) == ["passed"] * JOBS == ["passed"] * len(done) and len(retried) == 1
    assert all(ts.Run(results.folder / case["attempts"][0]["folder"]).passed for case in done)
    junit = ElementTree.parse(results.junit)
    assert len(junit.findall(".//testcase")) == JOBS
    assert len(junit.findall(".//property[@name='lost_worker']")) == 1


def has_a_board(picture: ts.Picture) -> ts.Board:
    board = ts.read_board(picture)
    assert board, "no board"
    return board


def dies(picture: ts.Picture) -> None:
    os._exit(1)


def with_no_cluster(folder: Path) -> None:
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        devices = [f"webdriver:http://me:hunter2@127.0.0.1:{dead.getsockname()[1]}", DEVICE]
        results = fleet.run_suite(
            suite(folder, 4), devices, app="sample", on_case=lambda _: check_loopback(), out=folder / "local"
        )
    print(results, results.notes)
    assert results and "left out" in results.notes[0] and "hunter2" not in results.index.read_text("utf-8")

    images = [folder / name for name in ("board.png", "title.png", "gone.png")]
    ts.SampleGame(start="board").capture().save(images[0])
    ts.SampleGame().capture().save(images[1])
    batch = fleet.run_images(images, has_a_board, workers=2, out=folder / "images")
    print(batch.results)
    assert list(ts.SuiteResults(folder / "images").verdicts.values()) == ["passed", "failed", "could_not_run"]
    assert batch.values[str(images[0])].swaps()
    [case] = fleet.run_images(images[:1], dies, out=folder / "poison").results.to_dict()["cases"]
    assert case["verdict"] == "could_not_run" and len(case["lost_workers"]) == 3


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RAY_TMPDIR"] = scratch
        lose_a_node(Path(scratch))
        with_no_cluster(Path(scratch))
