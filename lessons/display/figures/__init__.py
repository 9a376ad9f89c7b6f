"""Still figures, one module for each notebook."""
