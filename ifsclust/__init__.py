"""Group, rank and explain rated items with intuitionistic fuzzy c-means."""

import lazy_loader

__version__ = "0.3.0"

# The stub beside this file lists the public names. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
