import pytest

import ifsclust as ic

VALUES = {
    "Grouping": lambda grouping: grouping,
    "DecisionTable": lambda grouping: grouping.table,
    "Partition": lambda grouping: grouping.partition,
    "Ranking": lambda grouping: grouping.ranking,
    "Weights": lambda grouping: grouping.weights,
    "FuzzyMatrix": lambda grouping: grouping.partition.matrix,
    "FuzzySet": lambda grouping: grouping.partition.fuzzy_set(0),
}


@pytest.fixture(scope="module")
def large(planted):
    return ic.cluster(planted(2000, 3, criteria=100, cost="none"), 3)


@pytest.mark.parametrize("kind", VALUES)
def test_a_value_shows_as_a_short_table_with_its_names_escaped(odd, large, kind):
    markup = VALUES[kind](odd)._repr_html_()
    assert "<table" in markup
    assert "&lt;" in markup
    assert [tag for tag in ("<b>x", "<i>$", "<script") if tag in markup] == []
    assert len(VALUES[kind](large)._repr_html_()) < 50_000


def test_the_other_results_show_as_tables(suppliers, tree):
    agreement = ic.agreement([0, 1], ["<b>", "x"])
    others = suppliers.choice, suppliers.validity, tree.partition.tree, agreement
    for value in (*others, ic.compare(tree.table, 2)):
        assert "<table" in value._repr_html_()
        assert "<b>" not in value._repr_html_()
