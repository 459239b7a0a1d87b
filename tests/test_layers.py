"""Imports point one way, and a small job loads nothing heavy."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
HEIGHTS = {"algebra": 1, "clustering": 2, "decision": 3, "io": 4, "report": 4}
# These sit on top of the whole library, like the command.
ADAPTERS = {"__init__", "sklearn", "strategies"}
SOURCES = sorted((ROOT / "ifsclust").rglob("*.py"))


def layer(module):
    """The layer of a dotted name, and its height."""
    top, name, *_ = [*module.split("."), "__init__"]
    return name, 5 if top == "ifsclust_cli" or name in ADAPTERS else HEIGHTS.get(name, 0)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_one_way():
    backward = []
    for path in SOURCES:
        name, height = layer(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for module in imports(path):
            other, other_height = layer(module)
            allowed = other == name or other_height < height or height == other_height in (0, 5)
            if module.startswith("ifsclust") and not allowed:
                backward.append(f"{path.relative_to(ROOT)} imports {module}")
    assert len(SOURCES) > 20
    assert backward == []


@pytest.mark.parametrize("arguments", [["--c", "3"], ["--json"]])
def test_a_small_csv_job_loads_nothing_heavy(examples, arguments):
    script = (
        "import sys; from ifsclust_cli.main import main; main(standalone_mode=False); "
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    command = [sys.executable, "-c", script, "cluster", examples / "cars.csv", *arguments]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    loaded = set(output.splitlines()[-1].split())
    assert "polars" in loaded
    assert not loaded & {"numba", "scipy", "matplotlib", "jinja2", "dask", "sklearn", "pandas"}
