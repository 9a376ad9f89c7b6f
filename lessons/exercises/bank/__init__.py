"""The exercises, one module for each notebook. A module lists its own in `EXERCISES`."""
