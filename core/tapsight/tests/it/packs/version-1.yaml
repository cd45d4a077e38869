# A pack.yaml, a mission, a workflow and a routing.yaml of version 1. Later releases must open them as they are.
version: 1
name: My game
cut_from: [720, 1280]        # the size of the screenshots that the templates were cut from

screens:                     # the first that holds wins, so pop-ups come first
  offer: {template: offer-banner}
  title: {any: [{template: logo}, {text: Tap to start}]}
  level: {board: true}       # screens/map.png adds `map` with no line here

templates:
  play: {role: progress}
  cross: {role: close}
  delete-save: {role: forbidden}

board:
  screens: level
  rules: {squares: true, bonuses_always_swap: true}

counters:
  moves: {label: [Moves, のこり]}
  coins: {template: coin, side: right}

gestures:
  pause: {key: escape, screens: level, about: Opens the pause menu}
  hammer: {drag: [hammer, board]}

guards:
  purchase: {text: Top up, templates: gem-price}
  chat: {screens: guild-chat}

allow_errors: SocketException   # an error that an embedding game logs fails a mission, unless it holds such a text
---
goal: Open the shop and come back.
requires: {screen: title}
steps:
  - tap: play                # a template
  - tap_text: Shop
  - wait_for: {screen: shop}
  - back
success: {screen: map, visited: shop}
failure: {text: Connection lost}
limits: {steps: 20, seconds: 60}
---
goal: Clear a level, with help if need be.
stages:
  open-map:                  # runs missions/open-map.yaml
  first-try: {mission: clear-level, retries: 2, on_pass: pass, on_fail: get-booster}
  get-booster: {on_pass: first-try}
---
always: common/basics
screens:
  won: screens/results
  lost: screens/results
capabilities:
  match3: [capabilities/swaps, capabilities/boosters]
