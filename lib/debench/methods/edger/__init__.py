"""edgeR: one file a test, over the dispersions and estimates that they share."""
