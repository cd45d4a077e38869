version: 1
name: Dots
