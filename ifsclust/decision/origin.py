"""The file that a table was read from, which no output may replace."""

import re
from pathlib import Path

from ifsclust.decision.table import DecisionTable


def source_path(table: DecisionTable) -> Path:
    """The table's `source` without its sheet. For a frame or a pipe there is no such file."""
    return Path(re.sub(r""", sheet (['"]).*\1$""", "", table.source))
