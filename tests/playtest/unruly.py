"""A game that counts its moves, keeps a secret, and misbehaves when it is told to."""

import json
import os
import sys
import time

SECRET = "xyzzy-7731-private"
wire, *rest = sys.argv[1:]


def show(text, **more):
    print(f"state: {SECRET}", file=sys.stderr, flush=True)
    if wire == "jsonl":
        print(f"debug {SECRET}")
        choices = [{"id": f"buy-{SECRET}", "label": "Buy gems $0.99"}, {"id": SECRET, "label": "Knock", "to": SECRET}]
        private = {"flags": {"code": SECRET}, "score": SECRET, "save": SECRET, "place": SECRET}
        print(json.dumps({"text": text, "choices": choices, **private, **more}), flush=True)
    else:
        print(f"\x1b[1m{text}\x1b[0m\nYour score is {SECRET}\n> ", end="", flush=True)


show("A door.")
for count, line in enumerate(sys.stdin, 1):
    words = json.loads(line).get("text", "knock") if wire == "jsonl" else line.strip()
    if words == "crash":
        print(f"dying with {SECRET}", flush=True)
        raise RuntimeError(SECRET)
    # It hangs for as long as the file that it was given is there, and says when it has begun to.
    if words == "hang" and (not rest or os.path.exists(rest[0] + ".on")):
        if rest:
            os.mkdir(f"{rest[0]}.{os.getpid()}")
        time.sleep(600)
    while words == "flood":
        print(SECRET * 50)
    if words == "stumble":
        show(f'No file /opt/{SECRET}/game.sav here.\nTraceback (most recent call last):\n  File "{SECRET}"')
    elif words == "roll":
        show(f"You roll {os.urandom(8).hex()}.")
    elif words == "win":
        show("The door swings open.", outcome="won")
    elif words == "environment":
        show(" ".join(sorted(os.environ)))
    else:
        show(f"Move {count}: {words}", notes=["Doors can be knocked on."])
