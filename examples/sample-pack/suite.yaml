# tapsight test examples/sample-pack/suite.yaml
# The pack is this folder. A real game also needs `app:`, and may have `install:`.
version: 1
name: Tile Trail
device: sample
text: false
reset: erase

cases:
  # With nothing after it, a case runs the workflow or mission of its name.
  smoke:
  shop-opens:
    setup: reach-map
    mission: visit-shop
  first-level:
    setup: reach-map
    requires: {screen: map, template: lock}
    mission: clear-level-1
  shop-opens-after-a-level:
    setup: [reach-map, clear-level-1]
    mission: visit-shop
