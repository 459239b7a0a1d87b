"""How good a partition is, and how many groups the data holds."""
