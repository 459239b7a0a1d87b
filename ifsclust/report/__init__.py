"""Results as text, plots and pages."""

__all__: list[str] = []
