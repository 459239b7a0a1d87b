"""Imports point one way, and a small job loads nothing heavy."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Each layer may import those before it. A top-level module that is not listed is shared by all.
LAYERS = [
    *("algebra", "judgments", "criteria", "reading", "table", "table_like", "clustering"),
    *("ranking", "decision", "io", "distributed", "report", "__init__", "sklearn", "strategies"),
    "ifsclust_cli",
]
MODULES = {
    ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__"): path
    for base, package in ((ROOT, "ifsclust"), (ROOT / "cli", "ifsclust_cli"))
    for path in (base / package).rglob("*.py")
}


def height(module):
    top, name, *_ = [*module.split("."), "__init__"]
    layer = name if top == "ifsclust" else top
    return LAYERS.index(layer) if layer in LAYERS else -1


def imports(path):
    """The project's modules that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


GRAPH = {module: set(imports(path)) & MODULES.keys() for module, path in MODULES.items()}


def test_imports_point_one_way():
    backward = [(a, b) for a, needs in GRAPH.items() for b in needs if height(b) > height(a)]
    assert len(GRAPH) > 100
    assert backward == []


def test_clustering_knows_no_table():
    needs = {b for a, needs in GRAPH.items() if a.startswith("ifsclust.clustering") for b in needs}
    assert not {b.split(".")[1] for b in needs} & {"criteria", "reading", "table"}


def test_apply_knows_no_words_and_no_guess():
    """Whatever `apply` imports, however indirectly, is no part of the guesser."""
    needs = {module for module in GRAPH if module.startswith("ifsclust.reading.apply")}
    assert len(needs) > 5
    while more := {b for a in needs for b in GRAPH[a]} - needs:
        needs |= more
    assert not [module for module in needs if module.startswith("ifsclust.reading.guess")]


def test_apply_compares_with_no_fraction():
    """A threshold of evidence shows as a comparison with a fraction, such as `share > 0.7`."""
    trees = [ast.parse(p.read_text("utf-8")) for m, p in MODULES.items() if ".reading.apply" in m]
    tests = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Compare)]
    constants = [n.value for test in tests for n in ast.walk(test) if isinstance(n, ast.Constant)]
    assert constants
    assert not [value for value in constants if isinstance(value, float)]


def test_no_import_cycle_remains():
    assert len(list(TopologicalSorter(GRAPH).static_order())) == len(MODULES)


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
