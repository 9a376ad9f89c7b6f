"""The solved course as a static site: `uv run --group site python -m reading_edition`."""
