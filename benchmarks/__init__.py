"""debench timed against R and the other Python ports. Run it with `make bench`."""
