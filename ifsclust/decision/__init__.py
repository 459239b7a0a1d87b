"""Tables of rated items, and the decisions drawn from them."""
