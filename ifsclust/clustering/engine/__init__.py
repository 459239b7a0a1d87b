"""One pass over the rows: it takes centers and returns sums, which add up across blocks."""
