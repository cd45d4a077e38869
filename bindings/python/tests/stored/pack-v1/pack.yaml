version: 1
name: Tile Trail
cut_from: [720, 1280]
screens:
  map: {template: shop}
  level: {board: true}
  title: {any: [{template: play}, {text: Play}], not: {template: gem-price}}
templates:
  play: {role: progress, threshold: 0.8}
  shop: {role: button, screens: map}
board: {screens: level, rules: {locked_pieces_match: true}}
counters:
  moves: {label: [Moves, のこり], side: below, screens: level}
gestures:
  pause: {key: escape, screens: level, about: Opens the pause menu}
controls: {keys: [tab]}
guards:
  purchase: {text: Top up, templates: gem-price}
allow_errors: SocketException
