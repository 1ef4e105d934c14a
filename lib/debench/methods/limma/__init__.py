"""limma: the moderated t-test, on each of the transforms that it is used with."""
