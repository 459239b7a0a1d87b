"""Skewed amounts and far-out values, as both the criteria and the clustering treat them."""
