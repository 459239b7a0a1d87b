"""What the methods that compare all pairs of items share."""
