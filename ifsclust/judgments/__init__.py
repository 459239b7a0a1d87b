"""Weights from what people can say: an order, comparisons in pairs, or ranges."""
