"""A new method against the recorded ones, table by table. No wording and no charts."""
