"""The kinds of cell."""
