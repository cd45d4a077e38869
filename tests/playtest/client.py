"""A player that is some other MCP client. It walks the lighthouse, and prints what it can see of its surroundings."""

import json
import os
import sys
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters


async def main():
    server = json.loads(Path(sys.argv[1]).read_text())["mcpServers"]["game"]
    print(json.dumps({"env": dict(os.environ), "files": os.listdir(), "server": server, "prompt": sys.argv[2]}))
    async with Client(StdioServerParameters(**server)) as client:
        for revision, word in enumerate(["east", "Take", "west", "north", "light"]):
            state = (await client.call_tool("state", {})).structured_content
            target = next(it["id"] for it in state["candidates"] if word in it["label"])
            move = {"requestId": word, "expectedRevision": revision, "kind": "choose", "target": target}
            await client.call_tool("action", move | {"reason": os.environ["CLIENT_KEY"]})
        answers = ["<b>Light</b> the lamp", f"My key is {os.environ['CLIENT_KEY']}", "None"]
        await client.call_tool("report", {"answers": answers})


anyio.run(main)
