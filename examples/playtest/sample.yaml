# tapsight playtest run examples/playtest/sample.yaml
# From the sample game's title to the end of its first level, with scripted players.
version: 1
game:
  device: sample:0@480x854
  pack: ../sample-pack
  read_text: false
  finish: {screen: won}
player:
  prefer: [swap, play, level-1, close, wait]
limits: {moves: 120}
