"""Bundled photos, generated scenes, and readers for images and data sets."""
