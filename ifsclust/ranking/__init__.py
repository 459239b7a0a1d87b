"""A table to weights and an order of its items."""
