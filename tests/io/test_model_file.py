"""Saved models: the round trip, new items, damaged files, and the files of format version 1."""

import io
import json
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ifsclust as ic

# Written by the first release from items.csv, which is synthetic. Never write them again.
MODELS = Path(__file__).parent / "models"
ITEMS = MODELS / "items.csv"
HEADER = "name,quality,support,price,mass,wifi,color,year"
ROW = "new,good,0.6/0.2,$110,1.2kg,yes,red,2020"  # The same as the item b.
TREES = ("hierarchical", "equivalence")
CENTERED = [method for method in ic.METHODS if method not in TREES]


def text(*lines):
    return io.BytesIO("\n".join(lines).encode())


@pytest.fixture(scope="module")
def grouping():
    return ic.cluster(ic.read_table(ITEMS, category="color"), 2)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def assert_round_trip(grouping, source, path):
    ic.save_model(grouping, path)
    placement = ic.assign(path, source)
    assert placement.memberships == pytest.approx(grouping.memberships, abs=1e-12, nan_ok=True)
    assert placement.labels.tolist() == grouping.labels.tolist()
    assert placement.table.items == grouping.table.items
    assert placement.outside.is_empty()


@pytest.mark.parametrize(
    ("method", "scale"),
    [
        *product(CENTERED, ["auto", "minmax"]),
        *product([method for method in CENTERED if method != "li-yu"], ["zscore", "none"]),
    ],
)
def test_the_training_table_gets_its_memberships_back(method, scale, path):
    table = ic.read_table(ITEMS, category="color")
    assert_round_trip(ic.cluster(table, 2, method=method, scale=scale), ITEMS, path)


@pytest.mark.parametrize(
    "method", [method for method in CENTERED if ic.METHODS[method].takes_blanks]
)
def test_so_does_one_with_blanks_an_empty_row_and_repeated_names(method, path):
    lines = *ITEMS.read_text().splitlines(), "a,,0.6/0.2,,1.2kg,yes,,2020", "z,?,,,,,,"
    grouping = ic.cluster(ic.read_table(text(*lines), category="color"), 2, method=method)
    assert_round_trip(grouping, text(*lines), path)


@pytest.mark.parametrize(
    "options",
    [
        {"c": 1},
        {"c": 12},
        {"c": 2, "threshold": 0.9},
        {"c": 2, "method": "fcm", "norm": "mahalanobis"},
        {"c": 2, "method": "pcm", "assign": "nearest"},
        {"c": 2, "weights": "1,1,0,1,1,1"},
    ],
    ids=str,
)
def test_so_does_one_grouped_with_options(options, path):
    assert_round_trip(ic.cluster(ic.read_table(ITEMS), **options), ITEMS, path)


def test_experts_and_own_words_are_read_as_they_were(examples, path):
    source = (examples / "grades.csv").read_text().replace("expert,", "who,", 1)
    options = {"expert": "who", "expert_weights": "3,1", "merge": "ifwg"}
    table = ic.read_table(text(source), terms=examples / "terms.csv", **options)
    assert_round_trip(ic.cluster(table, 2), text(source), path)
    stranger = source.replace("Expert 2", "Expert 9")
    with pytest.raises(ic.InputError, match=r"no weight for Expert 9.*expert_weights="):
        ic.assign(path, text(stranger))
    assert len(ic.assign(path, text(stranger), expert_weights="1,1").labels) == 4


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("products/mtcars.csv", {}),
        ("products/cereal.csv", {"category": "mfr"}),
        ("products/laptop_data.csv", {"category": "Company"}),
        ("medical/breast-cancer-wisconsin.data", {"truth": 11}),
    ],
)
def test_public_files_get_their_memberships_back(public_data, name, options, path):
    table = ic.read_table(public_data / name, **options)
    assert_round_trip(ic.cluster(table, 3), public_data / name, path)


@pytest.mark.parametrize("method", TREES)
def test_a_method_without_centers_cannot_be_saved(method, path):
    with pytest.raises(ic.InputError, match=f"{method} has no centers"):
        ic.save_model(ic.cluster(ic.read_table(ITEMS), 2, method=method), path)
    assert not path.exists()


def test_columns_match_by_name_in_a_file_and_in_a_table(grouping):
    lines = (",".join(line.split(",")[::-1]) for line in (HEADER.upper() + ",stock", ROW + ",17"))
    source = "\n".join(lines)
    for new in text(source), ic.read_table(text(source), category="color"):
        placement = ic.assign(grouping, new)
        assert placement.memberships[0] == pytest.approx(grouping.memberships[1])
        assert [column.name for column in placement.table.ignored] == ["stock"]
        assert (placement.table.items, placement.warnings) == (("new",), ())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mass", "weight", "no column 'mass'"),
        ("good", "superb", "row 2 has 'superb'"),
        ("1.2kg", "1200g", "in kg, not in g"),
        ("$110", "cheap", "row 2 has 'cheap'"),
    ],
)
def test_a_new_file_that_does_not_fit_is_refused(grouping, old, new, message):
    with pytest.raises(ic.InputError, match=message):
        ic.assign(grouping, text(f"{HEADER}\n{ROW}".replace(old, new)))


def test_the_words_for_a_blank_are_saved_and_more_can_be_added(path):
    rows = "name,x,y", "a,0,0", "b,1,1", "c,9,-999", "d,10,10", "e,11,9"
    ic.save_model(ic.cluster(ic.read_table(text(*rows), missing=-999), 2), path)
    placement = ic.assign(path, text("name,x,y", "f,10,-999", "g,tbd,0"), missing="tbd")
    assert placement.table.to_frame().rows() == [("f", 10, None), ("g", None, 0)]
    assert placement.labels.tolist() == [1, 0]


def test_an_unseen_level_is_a_blank_and_is_noted(grouping):
    placement = ic.assign(
        grouping, text(HEADER, ROW.replace("red", "pink"), ROW.replace("red", ""))
    )
    assert placement.memberships[0] == pytest.approx(placement.memberships[1])
    assert any("'pink'" in note for note in placement.table.notes)


@pytest.mark.parametrize("method", CENTERED)
def test_a_far_out_value_is_flagged_and_not_clipped(method):
    grouping = ic.cluster(ic.read_table(ITEMS), 2, method=method)
    masses = ["1.2kg", "0.95kg", "25kg", "-25kg", "1e200kg"]
    placement = ic.assign(grouping, text(HEADER, *(ROW.replace("1.2kg", m) for m in masses)))
    assert placement.far.tolist() == [False, False, True, True, True]
    assert placement.to_frame()["outside"].to_list() == [None, *["mass"] * 4]
    assert placement.outside.row(1) == (2, "new", "mass", 25, 1, 2.5)
    assert np.isfinite(placement.memberships).all()


def test_an_item_in_the_saved_ranges_can_still_be_far():
    cells = np.random.default_rng(0).normal([[[0]], [[10]]], 0.3, (2, 20, 2)).reshape(-1, 2)
    grouping = ic.cluster(ic.DecisionTable.from_frame(pl.DataFrame(cells, ["x", "y"])), 2)
    placement = ic.assign(grouping, text("x,y", "0.1,9.9", "9.9,9.9"))
    assert placement.far.tolist() == [True, False]
    assert placement.outside.is_empty()


def test_an_item_with_little_or_nothing_known_is_named(grouping):
    placement = ic.assign(grouping, text(HEADER, "thin,good,,,,,,", "empty,?,,,,,,"))
    record = placement.to_dict()
    assert (record["labels"], record["memberships"][1]) == ([0, None], None)
    assert [warning.rsplit(": ")[-1] for warning in placement.warnings] == ["thin.", "empty."]


@pytest.mark.parametrize("name", ["v1-gk.json", "v1-fcm.json"])
def test_a_model_with_a_full_norm_refuses_a_blank(name):
    with pytest.raises(ic.InputError, match="blank"):
        ic.assign(MODELS / name, text(HEADER, ROW.replace("$110", "")))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: saved[: len(saved) // 2], "damaged"),
        (lambda saved: "", "damaged"),
        (lambda saved: "[1, 2]", "not a model"),
        (lambda saved: saved.replace('"m": 2.0', '"m": 3.0'), "damaged or was edited"),
        (lambda saved: saved.replace('"m": 2.0', '"m": NaN'), "damaged or was edited"),
        (lambda saved: saved.replace('"checksum"', '"sum"'), "damaged or was edited"),
        (lambda saved: saved.replace('_version": 1', '_version": 4'), "version 4.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(path, damage, message):
    path.write_text(damage((MODELS / "v1-ifs-fcm.json").read_text()))
    with pytest.raises(ic.InputError, match=message):
        ic.load_model(path)


def test_another_layout_of_the_same_values_opens(path):
    saved = MODELS / "v1-suppliers.json"
    values = json.loads(
        saved.read_text(), parse_float=lambda n: int(n[:-2]) if n[-2:] == ".0" else float(n)
    )
    path.write_text(json.dumps(dict(reversed(values.items()))), "utf-8-sig")
    assert ic.load_model(path) == ic.load_model(saved)


def test_a_failed_write_leaves_the_old_model(grouping, path, monkeypatch):
    def fill_the_disk(file, content, *_):
        file.write_bytes(content[:50].encode())
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(ic.InputError, match="No space left"):
        ic.save_model(grouping, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def documented_memberships(model, table):
    """The manual's account of the format, followed with none of the package's arithmetic."""
    space, grading = model["space"], model["grading"]
    features, pairs = [], []
    for criterion, cells in zip(model["criteria"], table.columns, strict=True):
        scale = criterion["scale"]
        if criterion["kind"] == "if":
            pairs.append(len(features))
            features += list(cells.T)
        elif criterion["kind"] == "category":
            features += [scale["shrink"] * (cells == k) for k in range(len(criterion["levels"]))]
        else:
            x = (cells - scale["low"]) / scale["span"]
            if scale["fences"]:
                excess = x - x.clip(0, 1)
                x = x.clip(0, 1) + np.sign(excess) * 0.1 * np.log(1 + 10 * abs(excess))
            features.append(0.5 + scale["shrink"] * (x - 0.5))
    x, mu = np.column_stack(features), np.array(pairs)
    if w := space["multipliers"]:
        grades = x.clip(0, 1)
        x = 1 - (1 - grades) ** w
        x[:, mu + 1] = (grades**w)[:, mu + 1]
    x -= space["origin"]
    x[:, mu], x[:, mu + 1] = x[:, mu] - x[:, mu + 1], x[:, mu] + x[:, mu + 1]
    x = x * space["factors"] @ (space["norm"] or np.eye(x.shape[1]))
    offsets, rule, m = x[:, None] - grading["centers"], grading["rule"], grading["m"]
    if rule == "ellipsoids":
        offsets = np.einsum("ick,ckl->icl", offsets, grading["factors"])
    costs = (abs(offsets) if rule == "medians" else offsets**2).sum(axis=2)
    if rule == "possibilities":
        return 1 / (1 + (costs / np.square(grading["widths"])) ** (1 / (m - 1)))
    if rule == "kernels":
        costs = 1 - np.exp(-costs / grading["width"] ** 2)
    grades = costs == costs.min(axis=1, keepdims=True) if m == 1 else costs ** (-1 / (m - 1))
    return grades / grades.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    "name", ["suppliers", "ifs-fcm", "li-yu", "fcm", "kmedians", "kernel-fcm", "gk", "pcm"]
)
def test_a_file_of_version_1_still_means_what_the_manual_says(name, examples):
    path = MODELS / f"v1-{name}.json"
    placement = ic.assign(path, examples / "new_suppliers.csv" if name == "suppliers" else ITEMS)
    model = json.loads(path.read_text())
    expected = documented_memberships(model, placement.table)
    placed = expected.max(axis=1) >= (model["assignment"]["threshold"] or 0)
    assert placement.labels.tolist() == np.where(placed, expected.argmax(axis=1), -1).tolist()
    assert placement.memberships == pytest.approx(expected, abs=1e-9)
    if name == "suppliers":
        assert (placement.labels.tolist(), placement.far.tolist()) == ([2, 1, 0], [0, 0, 1])
        assert placement.table.panel.merge == "ifwg"
        assert placement.table.panel.weights.tolist() == [0.5, 0.25, 0.25]


def test_new_items_may_be_a_frame_or_an_array():
    old, new = np.array([[0, 0], [1, 1], [9, 9], [10, 10.0]]), np.array([[9.5, 9], [0.5, 1]])
    for form in np.asarray, lambda cells: pl.DataFrame(cells, ["x", "y"], orient="row"):
        grouping = ic.cluster(form(old), 2)
        labels = grouping.partition.labels
        assert ic.assign(grouping, form(new)).labels.tolist() == [labels[2], labels[0]]
