"""A method from one outside file works wherever the built-in ones do."""

import json
import runpy
import sys
from pathlib import Path

import attrs
import numpy as np
import pytest

import ifsclust as ic
from tests.tables import read

TABLE = "name,x,y\na,0,0\nb,1,2\nc,2,1\nd,9,9\ne,10,8\nf,8,10\n"


@pytest.fixture
def toy(monkeypatch):
    # The command is built when it is first imported, which in a real run is after the method.
    import ifsclust_cli.cluster  # noqa: F401

    monkeypatch.delitem(sys.modules, "ifsclust_cli.cluster")
    yield runpy.run_path(str(Path(__file__).with_name("toy_method.py")))
    ic.METHODS.pop("toy", None)


def test_it_groups_saves_loads_and_assigns(toy, tmp_path):
    grouping = ic.cluster(read(TABLE), 2, method="toy", power=1.0, m=2)
    assert grouping.labels.tolist() == [0, 0, 0, 1, 1, 1]
    ic.save_model(grouping, tmp_path / "model.json")
    model = ic.load_model(tmp_path / "model.json")
    assert (type(model.prototypes), model.prototypes.power) == (toy["Minkowski"], 1.0)

    placed = ic.assign(model, read("name,x,y\ng,3,0\nh,10,10\n"))
    # Both columns span 10, and the centers are near (1, 1) and (9, 9): city-block gaps 3 and 15.
    assert placed.memberships[0, 0] == pytest.approx(15**2 / (3**2 + 15**2), abs=1e-3)
    assert placed.labels.tolist() == [0, 1]
    with pytest.raises(ic.InputError, match="A toy model cannot take blanks"):
        ic.assign(model, read("name,x,y\ng,3,\nh,10,10\n"))
    del ic.METHODS["toy"]
    with pytest.raises(ic.InputError, match="needs the method 'toy'"):
        ic.load_model(tmp_path / "model.json")


@pytest.mark.usefixtures("toy")
def test_the_command_offers_it_and_its_option(run, tmp_path):
    model = tmp_path / "model.json"
    done = run("cluster", "-", "--method", "toy", "--power", 4, "--save", model, stdin=TABLE)
    assert done.exit_code == 0, done.output
    assert json.loads(model.read_text())["grading"]["power"] == 4
    assert run("assign", model, "-", stdin=TABLE).exit_code == 0
    assert "toy: the exponent. Default: 3.0." in run("cluster", "--help-all").stdout
    assert "use --method toy" in run("cluster", "-", "--power", 4, stdin=TABLE).stderr


@attrs.frozen(eq=False)
class Unnamed(ic.Prototypes):
    pass


@pytest.mark.parametrize(
    ("name", "declared", "message"),
    [
        ("fcm", {}, "already a method"),
        ("new", {"own": {"reach": ic.Option("How far.")}}, "keyword-only"),
        ("new", {"prototypes": Unnamed}, "'means' is taken"),
    ],
)
def test_a_faulty_declaration_is_refused(name, declared, message):
    with pytest.raises(ic.InputError, match=message):
        ic.register_method(name, "faulty", **declared)(lambda data, c, **options: None)
    assert "new" not in ic.METHODS


def test_a_job_embeds_its_table_once_and_its_sample_once(monkeypatch):
    rows = np.random.default_rng(0).random((18, 2))
    table, fits = read("x,y\n" + "\n".join(f"{x},{y}" for x, y in rows)), []
    monkeypatch.setattr(ic.clustering.dataset, "require_room", lambda *size: fits.append(size))
    ic.cluster(table)
    assert len(fits) == 2
    fits.clear()
    ic.compare(table, 3, "ifs-fcm,fcm,kmeans,gk,hierarchical", weights="equal")
    assert len(fits) == 1
