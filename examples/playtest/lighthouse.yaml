# tapsight playtest run examples/playtest/lighthouse.yaml
# Scripted players, so it needs no model. Set KEY_LIES_IN to "sea" in the game, and the round fails.
version: 1
game:
  device: jsonl:python3 lighthouse.py

# For a real play-test, give the three personas a model instead:
#   player: {model: claude-haiku-4-5}
#   player: {model_url: "http://127.0.0.1:8080/v1"}
player:
  script: [talk: keeper, say: hello, move: east]
  prefer: [light, take, west, north, south]
