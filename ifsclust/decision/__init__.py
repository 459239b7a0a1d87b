"""A table to groups, with their reasons, and models that place new items in them."""
