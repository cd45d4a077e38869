goal: Reach the map.
stages:
  start: {mission: reach-map, retries: 1, on_pass: pass, on_fail: fail}
