"""Still figures and live widgets."""
