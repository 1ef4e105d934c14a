"""``python -m debench`` is the `debench` command."""

from debench.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
