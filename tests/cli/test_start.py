"""A run loads only the parts that it uses."""

import subprocess
import sys

import pytest

UNUSED = ["ifsclust.report.plots.map", "ifsclust.report.page.document", "ifsclust_cli.config"]


@pytest.mark.parametrize(
    ("command", "unused"),
    [("rank", [*UNUSED, "ifsclust.clustering", "ifsclust.decision"]), ("cluster", UNUSED)],
)
def test_a_default_run_loads_no_part_that_it_does_not_use(examples, command, unused):
    script = (
        "import sys; from ifsclust_cli.main import main; main(standalone_mode=False); "
        "print(*sys.modules)"
    )
    words = [sys.executable, "-c", script, command, examples / "suppliers.csv"]
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    loaded = output.splitlines()[-1].split()
    assert "ifsclust.report.terminal" in loaded
    assert [name for name in unused if name in loaded] == []
