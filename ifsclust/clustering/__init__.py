"""Groups of rows in one Euclidean space."""

__all__: list[str] = []
