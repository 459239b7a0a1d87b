"""Each option is declared once, and the typed signatures, the help and the results agree."""

import doctest
import pickle
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ifsclust as ic
from ifsclust.clustering.methods.registry import method_options
from ifsclust.clustering.settings import FitKeywords, Settings
from ifsclust.decision.pipeline import ClusterKeywords, ClusterOptions
from ifsclust.options import given, options_of
from ifsclust.reading.options import ReadKeywords, ReadOptions
from ifsclust.report.page.provenance import calls
from ifsclust.table_like import TableKeywords

ROOT = Path(__file__).parent.parent


def test_the_typed_keywords_are_the_declared_options():
    assert ReadKeywords.__annotations__.keys() == options_of(ReadOptions).keys()
    assert FitKeywords.__annotations__.keys() == options_of(Settings).keys()
    declared = options_of(ClusterOptions) | method_options()
    assert ClusterKeywords.__annotations__.keys() == {*declared, *TableKeywords.__annotations__}


def test_help_lists_the_keywords_that_a_function_acts_on():
    def listed(function):
        return set(re.findall(r"^ {8}(\w+): ", pydoc.plain(pydoc.render_doc(function)), re.M))

    assert {"m", "seed", "init", "norm"} <= listed(ic.fcm)
    assert "m" not in listed(ic.kmeans)
    assert {"sheet", "cost"} <= listed(ic.read_table)
    assert "Default: 100." in ic.li_yu.__doc__


def test_a_table_keeps_its_options_and_the_script_repeats_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("名,x,y,z\na,1,2,3\nb,2,1,5\nc,9,8,4\nd,8,9,1\n", "gbk")
    table = ic.read_table("t.csv", encoding="gbk", header=1, ignore={"z": 0}.keys(), id=None)
    kept = given(pickle.loads(pickle.dumps(table)).options)
    assert kept == {"ignore": ("z",), "header": 1, "encoding": "gbk"}
    names = {"ic": ic}
    exec("\n".join(calls(ic.cluster(table, 2))), names)
    assert [criterion.name for criterion in names["table"].criteria] == ["x", "y"]
    with pytest.raises(ic.InputError, match="sheet has no effect on a frame"):
        ic.DecisionTable.from_frame(table.to_frame(), sheet=1)


@pytest.fixture(scope="module")
def type_errors(tmp_path_factory):
    """Mypy's errors on the Python of each page of the manual, and on a misspelt keyword."""
    folder = tmp_path_factory.mktemp("typed")
    scripts = {"slip": "import ifsclust as ic\nic.cluster(ic.read_table('t.csv'), mm=2)\n"}
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        blocks = re.findall(r"^```(python|pycon)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        code = (
            text if kind == "python" else doctest.script_from_examples(text)
            for kind, text in blocks
        )
        scripts[f"page_{page.stem.replace('-', '_')}"] = "\n".join(code)
    for name, script in scripts.items():
        (folder / f"{name}.py").write_text(script, "utf-8")
    # From the root, for the project's settings and its cache.
    command = [sys.executable, "-m", "mypy", *folder.glob("*.py")]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    return [line for line in output.splitlines() if ": error:" in line]


def test_mypy_catches_a_misspelt_keyword(type_errors):
    (error,) = [line for line in type_errors if "slip.py" in line]
    assert 'Unexpected keyword argument "mm"' in error


def test_mypy_accepts_the_manual(type_errors):
    assert [line for line in type_errors if "slip.py" not in line] == []
