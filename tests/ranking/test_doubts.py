"""A run asks where the winner depends on a doubt, and each of its answers ends that doubt."""

import json
import pickle
import shlex
from functools import partial

import attrs
import pytest

import ifsclust as ic
from ifsclust.reading.options import ReadOptions
from tests.benchmarks.awards import asked, scorecard, tender
from tests.tables import read

TYPO = "name,fit,price / Acme,excellent,1200 / Brin,bad,1.25 / Cora,good,1100 / Dale,fair,1300"


@pytest.fixture
def award(run, cases):
    """The JSON result of ranking one of the cases, with the names of its `first` items."""

    def result(command, *more):
        name, *options = shlex.split(command)
        done = run("rank", cases / "awards" / name, *options, *more, "--json")
        assert done.exit_code == 0, done.stderr
        found = json.loads(done.stdout)
        ranks = zip(found["items"], found["ranks"], strict=True)
        return found | {"first": [item for item, rank in ranks if rank == 1]}

    return result


def doubts_of(table, job=ic.rank, **options):
    with pytest.raises(ic.InputError) as raised:
        job(table, **options)
    return raised.value.doubts


def first(ranking):
    return ranking.table.items[ranking.order[0]]


@pytest.mark.parametrize(
    ("command", "scores"),
    [
        ("mean_marks.csv --cost Price", {"Bravo": 0.7225, "Alpha": 0.6902}),
        # Half of 4 / (4 + x - least), and half of 0.55 for fair or 0.9 for excellent.
        ("defects_1.csv", {"Acme": 0.775, "Brin": 2 / 7 + 0.45}),
        ("defects_0.csv", {"Acme": 0.775, "Brin": 0.7}),
        ("added_after.csv --cost risk --weights equal", {"Acme": 2.3 / 3}),
        ("mass_g.csv --cost weight,price", {"A": 2.6 / 3, "B": 2.5 / 3}),
        (
            "best_in_the_middle.csv --cost bacteria --target pH=6.5..7.5",
            {"A": 1, "B": 1 - 1.6 / 7.5 / 3, "C": 1 - 1.3 / 7.5 / 3},
        ),
    ],
)
def test_cases_that_need_no_answer(award, command, scores):
    result = award(command)
    found = dict(zip(result["items"], result["scores"], strict=True))
    assert {name: found[name] for name in scores} == pytest.approx(scores, abs=5e-5)
    assert result["first"] == [next(iter(scores))]


@pytest.mark.parametrize(
    ("name", "options", "winners"),
    [
        ("added_before.csv", {"cost": "risk"}, ["Brin", "Acme"]),
        ("mass_kg.csv", {"cost": "weight,price"}, ["A", "A", "B"]),
        ("price_typo.csv", {"cost": "price"}, ["Acme", "Brin"]),
        ("no_bid.csv", {"cost": "2..4", "missing": "No bid"}, ["Bravo", "Fenwick", "Fenwick"]),
        ("recusal.csv", {"cost": "none"}, ["Bravo", "Alpha"]),
    ],
)
def test_cases_that_ask_finish_after_any_answer(award, cases, name, options, winners):
    (doubt,) = doubts_of(ic.read_table(cases / "awards" / name, **options))
    assert [choice.winner for choice in doubt.choices] == winners
    typed = [word for key, value in options.items() for word in (f"--{key}", value)]
    for choice in doubt.choices:
        result = award(name, *typed, *choice.arguments)
        assert result["first"] == [choice.winner]
        assert result["answers"] or result["excluded"]
    assumed = award(name, *typed, "--assume")
    assert assumed["first"] == winners[:1]
    assert assumed["answers"] == assumed["warnings"][:1]
    assert f"Assumed: {doubt.choices[0].label}" in assumed["answers"][0]


def test_how_safe_names_a_loser_that_decides_between_the_others(award, run, cases):
    # With Delta, Bravo has 0.48 + 0.4 * 23 / 56 against Alpha's 0.42 + 0.2. Without it, Bravo has
    # 0.48 + 0.4 * 46 / 56 = 0.809 against 0.82.
    result = award("abnormally_low.csv --cost Price")
    assert (result["first"], result["winners_without"]) == (["Bravo"], {"Delta": "Alpha"})
    text = run("rank", cases / "awards" / "abnormally_low.csv", "--cost", "Price").stdout
    assert "Without Delta, Alpha would win" in " ".join(text.split())
    assert award("mean_marks.csv --cost Price")["winners_without"] == {}


@pytest.mark.parametrize("job", [ic.rank, partial(ic.cluster, c=2), ic.compare_rankings])
def test_whatever_names_a_winner_asks(job):
    (doubt,) = doubts_of(read(TYPO, cost="price"), job)
    assert [choice.arguments for choice in doubt.choices] == [
        ["--slip", "Brin:price"],
        ["--real", "Brin:price"],
    ]
    job(read(TYPO, cost="price", real="Brin:price"))


def test_groups_without_directions_have_no_doubts():
    table = read("name,x,y / a,1,900 / b,2,4 / c,5,3 / d,4,")
    assert (table.doubts, ic.cluster(table, 2).ranking) == ((), None)


@pytest.mark.parametrize(
    "text",
    [
        "name,fit,price / Acme,excellent,1.25 / Brin,bad,1200 / Cora,fair,1100",
        "name,fit,feel,price / Acme,excellent,,700 / Brin,bad,good,900 / Cora,bad,fair,800",
        "name,fit,price / Acme,9,700 / Brin,3,900",
        "name,fit,price / Acme,good,700 / Brin,bad,",
        "expert,name,fit,price / x,Acme,good,700 / x,Brin,bad,900 / y,Brin,bad,900",
    ],
)
def test_a_doubt_that_decides_nothing_does_not_stop_a_run(text):
    ranking = ic.rank(read(text, cost="price"))
    assert (first(ranking), ranking.table.answers) == ("Acme", ())


@pytest.mark.parametrize(
    ("cells", "asks"), [((0, 900, 950), True), ((0, 4, 40), False), ((-900, 900, 950), True)]
)
def test_a_cost_of_nothing_is_far_out_only_if_the_rest_are_far_from_it(cells, asks):
    text = "name,fit,price ($) / a,fair,{} / b,good,{} / c,good,{}".format(*cells)
    ranking = ic.rank(read(text, cost="price", assume=True))
    assert (first(ranking), bool(ranking.table.answers)) == ("b" if asks else "a", asks)


def test_assume_never_awards_a_bidder_without_a_price():
    # Each of the first three wins on an estimated price, once those before it are out.
    text = "name,fit,price / a,perfect, / b,excellent, / c,very good, / d,bad,900 / e,fair,950"
    ranking = ic.rank(read(text, cost="price"), weights="fit=90%", assume=True)
    assert (first(ranking), ranking.table.excluded.names.to_list()) == ("e", ["a", "b", "c"])
    assert all("Assumed" in answer for answer in ranking.table.answers)


def test_a_bidder_that_fails_a_likely_must_have_is_not_shown_as_a_winner():
    text = "name,Licence,price,staff / a,Fail,100,90 / b,Pass,300,70 / c,Pass,200,40"
    (doubt,) = doubts_of(read(text))
    assert doubt.topic == "directions"
    assert {choice.winner for choice in doubt.choices} <= {"b", "c"}


def test_removing_a_loser_is_tried_under_the_same_if_weights():
    # Under <0.1, 0> and <0.5, 0.5> the winner is b. Their plain values, 1 and 0.5, would give a.
    text = "name,x,y / a,(0.9;0.1),(0.2;0.8) / b,(0.1;0.1),(0.8;0.2) / c,(0.1;0.1),(0.2;0.8)"
    assert first(ic.rank(read(text), "topsis-boran", weights=[1, 0.5])) == "a"
    ranking = ic.rank(read(text), "topsis-boran", weights=[(0.1, 0.0), (0.5, 0.5)])
    assert (first(ranking), ranking.winners_without) == ("b", {})


def test_a_mark_beyond_the_scale_in_its_header_is_asked_about():
    (doubt,) = doubts_of(read("name,fit (0-10),feel (0-10) / a,15,5 / b,9,7 / c,4,4", cost="none"))
    assert [(c.arguments[0], c.winner) for c in doubt.choices] == [
        ("--marks", "b"),
        ("--amount", "a"),
    ]


def test_percentages_may_be_marks():
    # As amounts, a has 1 + 0.8 against 0.75 + 1. As marks it has 0.6 + 0.8 against 0.45 + 1.
    (doubt,) = doubts_of(read("name,fit,price / a,60%,500 / b,45%,400", cost="price"))
    assert [(c.arguments[0], c.winner) for c in doubt.choices] == [
        ("--amount", "a"),
        ("--marks", "b"),
    ]


@pytest.mark.parametrize("header", ["price,size,age", "price,size,age (cost)"])
def test_each_choice_of_directions_works(header):
    text = f"name,{header} / a,300,200,31 / b,400,450,22 / c,350,300,40"
    (doubt,) = doubts_of(read(text))
    assert doubt.choices[0].arguments == ["--cost", "price"]
    assert len(doubt.choices) == 3
    for choice in doubt.choices:
        ranking = ic.rank(read(text, **choice.keywords))
        assert first(ranking) == choice.winner
        assert "(cost)" not in header or ranking.table.criteria[2].direction == "cost"
    assert "Assumed: Less is better on price." in ic.rank(read(text), assume=True).warnings[0]


def reread(options):
    """Reads the bids again, and leaves a doubt whether their bonus counts."""
    text = "name,price,bonus / a,300,20 / b,320,45 / c,400,30"
    table = read(text, ignore=options.ignore).with_options(options)
    choices = [ic.Choice("Yes", {"benefit": "bonus"}), ic.Choice("No", {"ignore": "bonus"})]
    open_still = not (options.ignore or options.benefit)
    doubts = [ic.Doubt("Does the bonus count?", choices, stops=False)] if open_still else []
    return attrs.evolve(table, doubts=tuple(doubts), reread=reread)


def test_a_doubt_of_the_reader_is_tried_by_reading_again_with_all_that_was_said_since():
    table = pickle.loads(pickle.dumps(reread(ReadOptions()).with_costs("price")))
    (doubt,) = doubts_of(table)
    assert [choice.winner for choice in doubt.choices] == ["b", "a"]
    assert first(ic.rank(table, exclude="a")) == "b"
    assert table.answered(doubt.choices[0]).doubts == ()


def test_random_scorecards_never_ask_and_tenders_seldom_do():
    assert asked(scorecard, 40) == 0
    assert asked(tender, 40) <= 2


def test_few_public_product_tables_ask(public_data):
    given = {
        "Cars93.csv": {"cost": "Price", "missing": "rotary"},
        "cereal.csv": {"cost": "calories,fat,sodium,sugars"},
        "Mall_Customers.csv": {"cost": "none"},
        "auto-mpg.data": {"cost": "5,6"},
        "laptop_data.csv": {"cost": "Price,Weight"},
        "mtcars.csv": {"cost": "wt,qsec"},
        "penguins.csv": {"cost": "none"},
        "vans.csv": {"cost": "price"},
        "wholesale_customers.csv": {"cost": "none"},
        "winequality-red.csv": {"cost": "none"},
    }
    asking = []
    for name, options in given.items():
        table = ic.read_table(public_data / "products" / name, **options)
        asking += [name] if ic.rank(table, assume=True).table.answers else []
    assert len(asking) <= 2, asking
