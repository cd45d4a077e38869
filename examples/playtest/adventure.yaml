# tapsight playtest run examples/playtest/adventure.yaml
# Can a newcomer get into the cave? It needs Debian's open-adventure, and a model at this address.
version: 1
game:
  device: terminal:/usr/games/advent
  setup: ["no", seed 1, look]
  finish: {text: small chamber beneath a 3x3 steel grate}
  notes: The game takes commands of one or two words.
  move: "{target}"
  forbid: [resta]
  confused: [Please stick to 1- and 2-word commands, I am unsure how you are facing]
player:
  model_url: http://127.0.0.1:8080/v1
criteria: {finishers: 2, stall: 15}
limits: {moves: 60}
