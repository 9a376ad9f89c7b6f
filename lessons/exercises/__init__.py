"""The checker and the exercises."""
