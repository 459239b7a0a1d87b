"""Fitting c-means: its starts, its loop, and the search for a better optimum."""
