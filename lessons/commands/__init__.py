"""The commands that run selective search on your own photos and data sets."""
