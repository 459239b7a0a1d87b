"""Fuzzy sets, IF numbers, their matrices, and the measures between them."""

__all__: list[str] = []
