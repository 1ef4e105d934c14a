"""Methods that users bring."""
