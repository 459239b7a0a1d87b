"""Which of the shared keywords a method acts on, and the refusal of any other."""

from collections.abc import Mapping
from typing import Any

from ifsclust.clustering.settings import Options, Settings
from ifsclust.errors import InputError, suggestion

FUZZY = frozenset(Options.__annotations__)
HARD = FUZZY - {"m", "assign", "threshold"}


def settings_for(
    method: str, options: Mapping[str, Any], keywords: frozenset[str], **defaults: Any
) -> Settings:
    """Settings from a caller's shared keywords. `keywords` holds the method's own ones too."""
    for name in options:
        # Spelling out what the method does anyway, as in kmeans(m=1), asks for nothing more.
        if name in keywords or (name in defaults and options[name] == defaults[name]):
            continue
        if name in FUZZY:
            raise InputError(f"{method} has no use for {name}. Leave it out, or use fcm.")
        raise InputError(
            f"Unknown keyword {name!r} for {method}. {suggestion(name, sorted(keywords))}"
        )
    return Settings.of(options, **defaults)
