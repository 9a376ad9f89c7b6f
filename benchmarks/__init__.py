"""Measurements of speed and of proposal quality. See docs/performance.md."""
