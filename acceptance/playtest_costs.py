"""The official MCP client clears the sample game's first level at default settings, and times the gateway's tools."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters

LIGHTHOUSE = Path(__file__).parents[1] / "examples/playtest/lighthouse.py"
TEXT_MOVES = 500


async def play(device: str, *options: str) -> None:
    times: dict[str, list[float]] = {"state": [], "action": []}
    with tempfile.TemporaryDirectory() as out:
        words = ["gateway", "--device", device, "--out", out, *options]
        async with Client(StdioServerParameters(command="tapsight", args=words, env=dict(os.environ))) as client:

            async def call(tool: str, **arguments: Any) -> Any:
                start = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times[tool].append(1000 * (time.perf_counter() - start))
                assert not result.is_error, result
                return result.structured_content

            while (state := await call("state"))["status"] == "playing" and state["moves"] < TEXT_MOVES:
                move = {"kind": "say", "text": "look"}
                if device.startswith("sample"):
                    move = {"kind": "choose", "target": state["candidates"][0]["id"]}
                await call("action", requestId=str(state["moves"]), expectedRevision=state["revision"], **move)
        assert state["status"] == ("won" if device.startswith("sample") else "playing"), state
        start = time.perf_counter()
        subprocess.run(["tapsight", "playtest", "verify", out], check=True, stdout=subprocess.DEVNULL)
        medians = ", ".join(f"{tool} {statistics.median(taken):.1f} ms" for tool, taken in times.items())
        print(f"{device.split(':')[0]}: {state['moves']} moves, {medians}, verify {time.perf_counter() - start:.1f} s")


async def main() -> None:
    await play("sample:0,until=1")
    await play("terminal:/usr/games/advent", "--setup", "no", "--setup", "seed 1")
    await play(f"jsonl:{sys.executable} {LIGHTHOUSE}")


if __name__ == "__main__":
    anyio.run(main)
