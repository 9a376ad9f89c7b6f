"""`python -m lessons` is the `lessons` command."""

from lessons.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
