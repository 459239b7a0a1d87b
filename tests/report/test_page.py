import html
import re
import shutil

import numpy as np
import polars as pl
import pytest

import ifsclust as ic


@pytest.fixture
def page(tmp_path):
    def write(grouping, command=None, title=None, show=()):
        ic.write_report(grouping, tmp_path / "report.html", command, title, show=show)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return write


def words(markup, tag="main"):
    """The text inside the first such element, as a browser would flow it."""
    inside = re.search(rf"<{tag}[^>]*>(.*?)</{tag.split()[0]}>", markup, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", inside)).split())


def test_the_page_leads_with_the_answer_in_plain_words(page, suppliers):
    markup = page(suppliers)
    lead = words(markup, "header")
    # The synthetic suppliers were made as three kinds of six, with Katsura between two of them.
    assert "18 items in 3 groups" in words(markup, 'section id="groups"')
    assert "The groups stand out from chance" in lead
    assert "Cedar ranks first" in lead
    assert "gains most on flexibility (very good)" in lead
    assert "Dogwood wins if flexibility" in lead
    assert "silhouette" not in lead
    assert "Katsura" in words(markup, 'section id="certainty"')
    answer, _, appendix = markup.partition('<details id="appendix">')
    sections = re.compile(r'<section id="(\w+)"').findall
    assert sections(answer) == ["groups", "ranking", "ratings", "certainty", "map", "record"]
    assert {"choice", "convergence", "settings"} <= {*sections(appendix)}


def test_a_title_heads_the_page_and_needs_one(run, examples, tmp_path):
    command = "rank", examples / "cars.csv", "--title", "Fleet <2027>"
    assert "no effect" in run(*command, "--out", tmp_path / "a.csv").stderr
    assert run(*command, "--report", tmp_path / "a.html").exit_code == 0
    assert words((tmp_path / "a.html").read_text("utf-8"), "h1") == "Fleet <2027>"


def test_another_method_gets_no_sliders_and_says_why(page, cars):
    markup = page(ic.rank(cars.table, "topsis"))
    assert "Scores by topsis are no sum of points" in words(markup)
    assert 'type="range"' not in markup
    assert 'type="range"' in page(ic.rank(cars.table))


def test_points_add_up_by_category(page, scorecard):
    markup = page(scorecard)
    assert re.findall(r"<h3>(.*) <span>(.*)</span>", markup) == [
        ("Fit", "80.0%"),
        ("Terms", "20.0%"),
    ]
    # Of the first item's values 1, 0.4 and 0.6: 0.5 * 1 + 0.3 * 0.6, and 0.2 * 0.4.
    assert "a 76.0 68.08.0" in words(markup, "tbody")


def test_the_excluded_and_the_changed_are_told(page, examples, suppliers):
    table = ic.read_table(examples / "suppliers_next.csv", require="price<=130")
    grouping = ic.cluster(table, 3, since=suppliers.to_dict())
    markup = page(grouping)
    assert "Dogwood: price is" in words(markup, 'section id="excluded"')
    assert "Dogwood moved from G1 to no group" in words(markup, 'section id="certainty"')


@pytest.mark.parametrize(
    ("last", "told"),
    [
        (["good", "good", "very bad"], "e7 very bad; the other 7 say good"),
        (["excellent", "good", "bad"], "e7 bad, e5 excellent; the other 6 say good"),
    ],
)
def test_a_dispute_names_those_who_dissent(page, last, told):
    ratings = ["good"] * 5 + last + ["fair"] * 8
    experts = [f"e{k}" for k in range(8)] * 2
    frame = pl.DataFrame({"expert": experts, "name": ["a"] * 8 + ["b"] * 8, "fit": ratings})
    assert f"a on fit: {told}" in words(page(ic.rank(ic.DecisionTable.from_frame(frame))))


def test_noise_is_not_presented_as_groups(page):
    cells = pl.DataFrame(np.random.default_rng(0).random((30, 8)), schema=list("abcdefgh"))
    markup = page(ic.cluster(ic.DecisionTable.from_frame(cells, cost="none"), 3))
    lead = words(markup, "header")
    assert "do not rely on these groups" in lead
    assert words(markup, 'section id="groups"').startswith("No clear groups")
    assert "G1" not in lead


def test_one_group_gets_no_verdict(page, planted):
    assert "chance" not in words(page(ic.cluster(planted(30, 3), 1)))


def test_known_classes_are_counted_by_group(page):
    frame = pl.DataFrame({"x": [0, 1, 10, 11], "kind": ["u", "u", "u", "v"]})
    markup = page(ic.cluster(ic.DecisionTable.from_frame(frame, truth="kind"), 2))
    assert "75.0% of the items" in words(markup)


def test_an_item_of_no_group_is_named(page):
    frame = pl.DataFrame({"name": ["a", "b", "c", "d", "lost"], "x": [0, 1, 10, 11, None]})
    markup = page(ic.cluster(ic.DecisionTable.from_frame(frame, cost="none"), 2))
    assert "lost" in words(markup, "header")
    assert "lost" not in words(markup, "tbody")
    assert not re.search(r"\bnan\b", words(markup))


def test_the_best_group_is_found_beyond_those_that_are_listed(page, planted):
    table = planted(140, 70, criteria=1, cost="none")
    markup = page(ic.cluster(table, 70, method="hierarchical"))
    assert "Showing 60 of 70 groups" in words(markup)
    assert words(markup, "tbody").startswith("G70 ")


def test_odd_names_and_the_command_are_escaped(page, odd, odd_names):
    markup = page(odd, "ifsclust cluster '<u>\x1b.csv'", "</title><u>")
    assert [name for name in odd_names if name not in words(markup)] == []
    assert not re.search(r"<b>x|<i>\$|<script>|<u>|\x1b", markup)
    assert markup.count("</script>") == 2


def test_options_are_set_as_code(page, planted):
    assert "<code>--cost</code>" in page(ic.cluster(planted(6, 2), 2))


@pytest.mark.parametrize(
    ("reading", "options"),
    [
        ({"ignore": "service", "merge": "ifwa"}, {"method": "fcm", "m": 1.5, "scale": "zscore"}),
        ({"cost": "none", "expert_weights": [3, 1, 1]}, {"weights": [1, 2, 3, 4, 5]}),
        ({"missing": "63"}, {"method": "isodata", "merge_below": 0.8}),
    ],
)
def test_the_code_on_the_page_gives_the_same_result(
    page, examples, tmp_path, monkeypatch, reading, options
):
    shutil.copy(examples / "suppliers.csv", tmp_path)
    grouping = ic.cluster(ic.read_table(tmp_path / "suppliers.csv", **reading), 4, **options)
    markup, names = page(grouping), {}
    assert str(tmp_path) not in markup
    monkeypatch.chdir(tmp_path)
    exec(html.unescape(re.search('<pre id="script">(.*)</pre>', markup, re.DOTALL)[1]), names)
    np.testing.assert_allclose(names["grouping"].memberships, grouping.memberships, atol=1e-9)


@pytest.mark.parametrize(
    "options", [{"weights": "critic"}, {"method": "vikor", "v": 0.2, "weights": "price=important"}]
)
def test_so_does_the_code_of_a_ranking(page, examples, monkeypatch, options):
    ranking, names = ic.rank(ic.read_table(examples / "cars.csv"), **options), {}
    monkeypatch.chdir(examples)
    exec(
        html.unescape(re.search('<pre id="script">(.*)</pre>', page(ranking), re.DOTALL)[1]), names
    )
    np.testing.assert_allclose(names["ranking"].scores, ranking.scores, atol=1e-12)


def test_a_million_items_stay_under_three_megabytes(page, planted):
    markup = page(ic.cluster(planted(1_000_000, 3, criteria=2, cost="none"), 3))
    assert "Showing 1,500 of 1,000,000 items" in markup
    assert "one that is not here may win" in markup
    assert markup.count('<tr class="band"') == 3
    assert len(markup.encode()) < 3_000_000


def test_so_does_the_longest_list_of_long_names(page):
    names = [f"{row}" + "&" * 2000 for row in range(1500)]
    frame = pl.DataFrame({"name": names, "x": np.random.default_rng(0).random(1500)})
    texts = [f"text {k}" for k in range(4)]
    frame = frame.with_columns(pl.lit("<" * 99).alias(name) for name in texts)
    markup = page(ic.cluster(ic.DecisionTable.from_frame(frame, cost="none"), 8), show=texts)
    assert re.search("Showing [0-9]+ of 1,500 items: the best", markup)
    assert len(markup.encode()) < 3_000_000


def test_the_same_grouping_gives_the_same_page(page, cars):
    assert page(cars) == page(cars)


def test_a_bad_call_is_refused(cars, tmp_path):
    with pytest.raises(ic.InputError, match=r"must end in \.html"):
        ic.write_report(cars, tmp_path / "report.pdf")
    with pytest.raises(ic.InputError, match="takes a Grouping"):
        ic.write_report(cars.partition, tmp_path / "report.html")
    assert list(tmp_path.iterdir()) == []
