goal: Get to the level map, closing whatever pops up.
success: {screen: map}
limits: {steps: 20, seconds: 120}
