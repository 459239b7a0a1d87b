import io
import itertools
import subprocess
import sys
from xml.etree import ElementTree

import dask.array as da
import numpy as np
import polars as pl
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import ifsclust as ic
from ifsclust.report.plots import PLOT_KINDS
from ifsclust.report.plots.save import PLOTS, check_plot

P = np.array([[0.0], [1], [10], [11]])


def drawn(ax):
    ax.figure.savefig(io.BytesIO(), format="raw")
    return ax


def svg_texts(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def dots(ax):
    return {each.get_label(): each for each in ax.collections if each.get_label()[0] != "_"}


def table_of(**columns):
    return ic.DecisionTable.from_frame(pl.DataFrame(columns))


@pytest.mark.parametrize("kind", PLOTS)
def test_each_kind_draws_on_the_axes_that_it_is_given(suppliers, tree, kind):
    figure = Figure((5, 4))
    ax = figure.add_subplot(projection="3d" if kind == "map3d" else None)
    assert PLOTS[kind](tree if kind == "dendrogram" else suppliers, ax=ax) is ax
    assert drawn(ax).has_data()
    assert figure.get_size_inches().tolist() == [5, 4]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ["one criterion", "c = 1", "c = 30", "blanks", "unassigned"])
def test_edge_cases_draw_without_a_warning(planted, case):
    result = {
        "one criterion": lambda: ic.fcm(P, 2),
        "c = 1": lambda: ic.fcm(P, 1),
        "c = 30": lambda: ic.cluster(planted(90, 30), 30, method="hierarchical"),
        "blanks": lambda: ic.fcm([[0, 1], [1, np.nan], [np.nan] * 2, [9, 9], [8, 9]], 2),
        "unassigned": lambda: ic.fcm([[0], [1], [5], [10], [11]], 2, threshold=0.9),
    }[case]()
    for kind in ("map", "map3d", "profiles", "memberships", "matrix", "functions"):
        assert drawn(PLOTS[kind](result)).has_data()


def test_chosen_criteria_are_drawn_in_the_units_of_the_table():
    grouping = ic.cluster(table_of(a=[0, 1, 10, 11], b=[7, 7, 7, 8], c=[100, 300, 900, 800]), 2)
    ax = ic.plot_map(grouping, ["c", "a"])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("c", "a")
    assert dots(ax)["G2"].get_offsets().tolist() == [[900, 10], [800, 11]]


def test_components_keep_the_distances_of_points_in_a_plane():
    flat = np.array([[0.0, 0], [1, 0], [0, 2], [9, 9], [9, 7], [8, 9]])
    ax = ic.plot_map(ic.fcm(flat @ [[0.6, 0.8, 0], [0, 0, 1]], 2))
    ratios = pdist(np.vstack([dots(ax)[name].get_offsets() for name in ("G1", "G2")])) / pdist(flat)
    assert_allclose(ratios, ratios[0])


def test_a_component_says_which_way_its_criteria_run():
    table = table_of(up=[0, 1, 10, 11], down=[11, 9, 1, 0], other=[1, 2, 2, 1])
    ax = ic.plot_map(ic.cluster(table, 2, weights=[5, 4, 0.1]))
    assert ax.get_xlabel().startswith("higher up, lower down →")
    assert dots(ax)["G1"].get_offsets()[0, 0] < dots(ax)["G2"].get_offsets()[0, 0]


def test_a_group_has_one_color_everywhere(suppliers, tmp_path):
    colors = [ic.group_color(k) for k in range(3)]
    on_map = dots(ic.plot_map(suppliers))
    assert [to_hex(on_map[f"G{k + 1}"].get_facecolor()[0]) for k in range(3)] == colors
    bars = ic.plot_memberships(suppliers).containers
    assert [to_hex(each[0].get_facecolor()) for each in bars] == colors
    assert [line.get_color() for line in ic.plot_profiles(suppliers).lines] == colors
    ic.write_report(suppliers, tmp_path / "page.html")
    assert f".g2{{--group:{colors[2]}" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("plot", [ic.plot_map, PLOTS["map3d"], ic.plot_triangle])
def test_names_never_overlap(plot):
    pairs = np.random.default_rng(0).random((60, 3, 2)) / 2
    names = [f"supplier {row}" for row in range(60)]
    ax = drawn(plot(ic.ifs_fcm(ic.IFMatrix(pairs[..., 0], pairs[..., 1], rows=names), 5)))
    shown = [text for text in ax.texts if text.get_visible() and not text.get_rotation()]
    boxes = [text.get_window_extent() for text in shown]
    assert {"G1", "G2", "G3", "G4", "G5"} <= {text.get_text() for text in shown}
    assert len(shown) > 15
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_a_sample_keeps_a_tiny_group_and_says_that_it_is_one():
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    x[-1] = 1000
    ax = ic.plot_map(ic.kmeans(x, 2, init=[[0, 0], [1000, 1000]]))
    assert len(dots(ax)["G1"].get_offsets()) <= 4000
    assert dots(ax)["G2"].get_offsets().tolist() == [[pytest.approx(1000)] * 2]
    assert "of 20,000 items" in ax.get_title("right")


def test_profiles_distances_and_merges_by_hand():
    partition = ic.hierarchical(P, 2, linkage="single")
    places = [line.get_xdata()[0] for line in ic.plot_profiles(partition).lines]
    assert_allclose(places, [0.5 / 11, 10.5 / 11])
    assert_allclose(ic.plot_matrix(partition).images[0].get_array(), np.abs(P - P.T))
    lines = ic.plot_dendrogram(partition).lines
    assert_allclose([line.get_xdata()[1] for line in lines[:3]], [1, 1, 9])
    assert_allclose(lines[-1].get_xdata(), 5)


def test_values_of_the_algebra_are_drawn_as_they_are():
    ax = ic.plot_functions({"_warm": ic.triangular(0, 1, 3)}, over=[0, 0.5, 1, 2])
    assert ax.lines[0].get_ydata().tolist() == [0, 0.5, 1, 0.5]
    assert ax.get_legend().get_texts()[0].get_text() == "_warm"
    ax = drawn(ic.plot_triangle(ic.IFSet({"a": (0.3, 0.5), "b": (0.6, 0.1)})))
    assert ax.collections[0].get_offsets().tolist() == [[0.3, 0.5], [0.6, 0.1]]
    assert [text.get_text() for text in ax.texts[1:] if text.get_visible()] == ["a", "b"]
    assert [text.get_text() for text in ic.plot_matrix([[1234, 0.25]]).texts] == ["1234", "0.25"]


@pytest.mark.parametrize("kind", ["map", "memberships", "matrix"])
def test_odd_names_are_text(odd, odd_names, tmp_path, kind):
    ic.write_plot(odd, tmp_path / "plot.svg", kind)
    assert set(odd_names) <= set(svg_texts(tmp_path / "plot.svg"))


@pytest.mark.parametrize("kind", ["map", "profiles", "weights"])
def test_odd_criteria_are_text(odd, tmp_path, kind):
    ic.write_plot(odd, tmp_path / "plot.svg", kind)
    assert "<i>$a$</i>" in svg_texts(tmp_path / "plot.svg")


def test_chinese_names_find_an_installed_font(odd, tmp_path):
    from matplotlib.font_manager import findSystemFonts

    if not any("CJK" in path for path in findSystemFonts()):
        pytest.skip("no CJK font is installed")
    assert ic.write_plot(odd, tmp_path / "plot.png") == ()


def test_a_letter_that_no_font_has_gets_a_note(tmp_path):
    ax = ic.plot_triangle({"\U0003fff0": (0.3, 0.3)})
    assert "No installed font" in ic.save_plot(ax, tmp_path / "plot.png")[0]


@pytest.mark.parametrize(
    ("name", "mark"), [("a.png", b"\x89PNG"), ("a.SVG", b"<svg"), ("a.pdf", b"/CIDFontType2")]
)
def test_the_same_plot_is_the_same_file(cars, tmp_path, name, mark):
    files = []
    for _ in range(2):
        ic.write_plot(cars, tmp_path / name)
        files.append((tmp_path / name).read_bytes())
    assert mark in files[0]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("kind", "criteria", "message"),
    [
        ("mapp", (), "map"),
        ("map", "prize", "price"),
        ("map", "fuel,price,design,safety", "up to 3 criteria"),
        ("map3d", "fuel,price", "3 criteria or none"),
        ("weights", "fuel", "no criteria"),
        ("dendrogram", (), "tree method"),
        ("indices", (), "c='auto'"),
    ],
)
def test_a_bad_plot_is_refused_before_and_after_grouping(cars, tmp_path, kind, criteria, message):
    with pytest.raises(ic.InputError, match=message):
        check_plot(cars.table, kind, criteria, c="3")
    with pytest.raises(ic.InputError, match=message):
        ic.write_plot(cars, tmp_path / "plot.png", kind, criteria)
    assert list(tmp_path.iterdir()) == []


def test_items_in_a_dask_array_are_not_pulled_in():
    with pytest.raises(ic.InputError, match="sample of rows"):
        ic.plot_memberships(ic.fcm(da.from_array(P), 2))


def test_matplotlib_loads_late_and_pyplot_never():
    code = (
        "import sys, ifsclust as ic; assert 'matplotlib' not in sys.modules; "
        "ic.plot_matrix([[1]]).figure._repr_png_(); assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_no_name_covers_the_label_of_a_threshold():
    spend, risk = np.random.default_rng(0).uniform(10_000, 90_000, (2, 60)).round()
    frame = pl.DataFrame({"name": [f"Vendor {k}" for k in range(60)], "spend": spend, "risk": risk})
    result = ic.classify(frame, ["A: spend>=median, risk>=median", "B"])
    texts = [each for each in drawn(ic.plot_map(result)).texts if each.get_visible()]
    labels = [each.get_window_extent() for each in texts if "median" in each.get_text()]
    names = [each.get_window_extent() for each in texts if "Vendor" in each.get_text()]
    assert len(labels) == 2 < len(names)
    assert not any(label.overlaps(name) for label in labels for name in names)


def test_the_command_offers_every_kind_of_plot():
    assert tuple(PLOTS) == PLOT_KINDS
