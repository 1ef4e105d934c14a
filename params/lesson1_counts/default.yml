seed: 0
