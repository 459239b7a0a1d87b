"""What a column means: criteria, rating words, scales, experts and the kinds of cell."""
