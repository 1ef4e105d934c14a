"""Read a user's own counts.

Each reader appends one sentence to `notes` for every assumption that it makes, and refuses what is ambiguous.
"""
