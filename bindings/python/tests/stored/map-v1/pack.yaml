# What tapsight knows about the game. The map is in map.yaml.
version: 1
