order: 1
