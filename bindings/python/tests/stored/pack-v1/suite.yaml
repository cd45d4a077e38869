version: 1
device: sample@360x640
text: false
reset: erase
retries: 0
cases:
  smoke:
  later: {setup: reach-map, requires: {screen: map}, moves: 1, skip: not yet}
