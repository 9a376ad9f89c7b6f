"""Live widgets, one module for each notebook."""
