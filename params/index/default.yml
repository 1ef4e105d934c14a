nominal: 0.05
