"""Measures on real data that several notebooks share."""
