"""A very small game that speaks tapsight's JSON-lines protocol: one object in for each move, and one out."""

import json
import sys
from typing import Any

KEY_LIES_IN = "shed"
EXITS = {"yard": {"north": "tower", "east": "shed"}, "shed": {"west": "yard"}, "tower": {"south": "yard"}}
ROOMS = {
    "yard": "You stand in the yard of a dark lighthouse. The keeper sits on a bench.",
    "shed": "You are in a shed that smells of tar.",
    "tower": "You are at the top of the tower. The lamp is in a locked case.",
}


class Game:
    def __init__(self) -> None:
        self.room = "yard"
        self.has_key = False

    def choices(self) -> dict[str, str]:
        choices = {way: f"Go {way}" for way in EXITS[self.room]}
        if self.room == KEY_LIES_IN and not self.has_key:
            choices["take"] = "Take the brass key"
        if self.room == "tower" and self.has_key:
            choices["light"] = "Unlock the case and light the lamp"
        return choices

    def play(self, move: dict[str, str]) -> dict[str, Any]:
        target = move.get("target", "").lower()
        if move["kind"] in ("choose", "move") and target in EXITS[self.room]:
            self.room = EXITS[self.room][target]
            return {"text": ROOMS[self.room]}
        if move["kind"] == "choose" and target == "take":
            self.has_key = True
            return {"text": "You pocket the key."}
        if move["kind"] == "choose" and target == "light":
            return {"text": "The beam sweeps the sea, and a ship turns for home.", "outcome": "won"}
        if move["kind"] == "talk" and self.room == "yard" and "keeper" in target:
            return {"text": '"A ship is due, and I have mislaid my key."', "notes": ["The lamp must be lit."]}
        return {"text": "Nothing comes of that.", "understood": False}

    def show(self, answer: dict[str, Any]) -> None:
        public = {
            "choices": [{"id": name, "label": label} for name, label in self.choices().items()],
            "exits": list(EXITS[self.room]),
            "people": ["keeper"] if self.room == "yard" else [],
        }
        # `place`, and any key that the protocol does not name, reach only the operator's log.
        private = {"place": self.room, "flags": {"has_key": self.has_key, "key_lies_in": KEY_LIES_IN}}
        print(json.dumps(answer | public | private), flush=True)


if __name__ == "__main__":
    game = Game()
    game.show({"text": ROOMS[game.room]})
    for line in sys.stdin:
        game.show(game.play(json.loads(line)))
