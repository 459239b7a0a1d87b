"""Arrays to a Partition: groups of rows in one Euclidean space."""
