"""Classes by rules: against polars, by hand, and by their laws."""

import json

import attrs
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsclust as ic
from tests.tables import read

QUADRANTS = [
    "Strategic: spend>=median, risk>=3",
    "Leverage: spend>=median",
    "Bottleneck: risk>=3",
    "Routine",
]
WORDS = ["very bad", "bad", "fair", "good", "very good"]
SEEDS = st.integers(0, 10**6)


def classes_of(result):
    return result.to_frame()["group"].to_list()


def random_frame(seed, count=40):
    rng = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "name": [f"s{at}" for at in range(count)],
            "spend": pl.Series(rng.lognormal(6, 1.5, count).round()).scatter(1, None),
            "risk": rng.integers(1, 6, count),
            "quality": rng.choice(WORDS, count),
            "region": rng.choice(["north", "south", "east"], count),
        }
    )


def table_of(frame):
    options = {"id": "name", "cost": "spend,risk", "amount": "risk"}
    return ic.DecisionTable.from_frame(frame, **options)


@pytest.mark.parametrize("seed", range(5))
def test_classes_and_their_totals_agree_with_polars(seed):
    frame, spend = random_frame(seed, 200), pl.col("spend")
    larger = spend.sort(descending=True, nulls_last=True)
    top = larger.filter(larger.cum_sum() - larger < 0.8 * spend.sum()).min()
    expected = frame.with_columns(
        group=pl.when(spend >= top, pl.col("risk") > 2)
        .then(pl.lit("A"))
        .when(spend < spend.median(), pl.col("region").is_in(["north", "east"]))
        .then(pl.lit("B"))
        .when(pl.col("quality").is_in(WORDS[3:]))
        .then(pl.lit("C"))
        .when(pl.col("risk") == 1)
        .then(pl.lit("B"))
    )
    rules = ["A: spend in top 80%, risk>2", "B: spend<median, region=north|east"]
    result = ic.classify(table_of(frame), [*rules, "C: quality>=good", "B: risk=1"])
    assert classes_of(result) == expected["group"].to_list()
    sums = dict(expected.group_by("group").agg(spend.sum()).rows())
    assert result.totals["spend"].tolist() == [sums[name] for name in ("A", "B", "C", None)]
    assert result.warnings[-1].startswith("In no class: ")


FIXED = ["A: spend>=400, risk>=3", "B: quality>=good, spend<900", "C: region=north", "D"]


@given(SEEDS, st.lists(st.integers(0, 39), min_size=1, max_size=8))
def test_with_fixed_thresholds_a_class_does_not_depend_on_the_other_items(seed, rows):
    table = table_of(random_frame(seed))
    rules = [rule.replace("=north", " contains north") for rule in FIXED]
    whole = ic.classify(table, rules).labels
    assert ic.classify(table.take(rows), rules).labels.tolist() == whole[rows].tolist()


@settings(max_examples=10)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["A: spend>=median, risk>=3", "A: score>=median, spend>300"]),
)
def test_a_suggested_change_moves_the_item(seed, first):
    table = table_of(random_frame(seed))
    result = ic.classify(table, [first, *FIXED[1:]])
    model, tried = ic.Model.of(result), 0
    for row in range(8):
        for change in result.classes.least_changes(row):
            columns = [cells.copy() for cells in table.columns]
            columns[table.find_criterion(change.criterion)][row] = change.value
            placed = classes_of(ic.assign(model, attrs.evolve(table, columns=columns)))
            assert placed[row] == change.group != classes_of(result)[row]
            tried += 1
    assert tried


def test_the_least_change_is_the_next_value_that_one_could_type():
    table = read("name,spend,risk / a,990,1 / b,1000,4 / c,5000,3 / d,10,5 / e,1005,2 / f,3000,2")
    classes = ic.classify(table, ["Big: spend>=1000", "Small"]).classes
    found = [(table.names[e.row], e.value, e.group) for e in classes.near_items()]
    assert found == [("b", 999, "Small"), ("e", 999, "Small"), ("a", 1000, "Big")]


def open_items(table, rules):
    classes = ic.classify(table, rules).classes
    return {table.names[each.row]: each.could_be for each in classes.open_items()}


def test_a_blank_leaves_open_only_the_classes_that_it_could_decide():
    table = read("name,spend,risk / a,,4 / b,,1 / c,50,2 / d,500,5 / e,70,")
    rules = ["A: spend>=100, risk>=3", "B: spend<100, risk>=3", "C: risk<3", "Unknown"]
    assert open_items(table, rules) == {"a": ("A", "B"), "e": ("B", "C")}


def test_hesitancy_leaves_a_class_open_but_a_rating_meets_itself():
    # With hesitancy settled, b's score runs from -0.2 to 1, and the threshold's from 0.4 to 0.6.
    table = read('name,fit / a,"(0.7,0.2)" / b,"(0.4,0.0)" / c,"(0.9,0.05)" / d,"(0.1,0.8)"')
    assert open_items(table, ["Good: fit>=(0.7, 0.2)", "Poor"]) == {"b": ("Good",)}
    # As points, a has from 70 to 80.
    assert open_items(table, ["Good: score>=72%", "Poor"]) == {"a": ("Poor",), "b": ("Good",)}


def test_experts_who_would_class_an_item_differently_leave_it_open():
    rows = "expert,name,mark / x,a,9 / y,a,6 / x,b,8 / y,b,9 / x,c,2 / y,c,5"
    assert open_items(read(rows), ["Pass: mark>=7", "Fail"]) == {"a": ("Fail",)}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (["A: spend>=100", "B: spend>=500"], "can ever be B"),
        (["A", "B: spend>=500"], "can ever be B"),
        (["A: spend>500, spend<=500"], "can ever be A"),
        (["A: risk>=3", "B: risk<3, spend>1", "C: spend>5, risk>0"], "can ever be C"),
        (["A: region=north|south", "B: region=South"], "can ever be B"),
        (["A: quality>=fair", "B: quality>=good"], "can ever be B"),
        (["A: region=nort"], "Did you mean 'north'"),
        (["A: spend<0"], "No item meets any class"),
        (["spend>=5"], "Begin with a name"),
        (["A"], "Give a class a condition"),
        (["Group: spend>5"], "another name"),
        ([], "Give 1 to"),
    ],
)
def test_bad_classes_are_refused(rules, message):
    with pytest.raises(ic.InputError, match=message):
        ic.classify(table_of(random_frame(0)), rules)


def test_a_doubt_that_decides_a_class_is_asked():
    # If fit is an amount, b has 100 points. If it is a mark out of 5, b has 90.
    table = read("name,fit (benefit),price (cost) / a,2,100 / b,4,100 / c,3,400 / d,1,150")
    with pytest.raises(ic.InputError, match="which moves") as caught:
        ic.classify(table, ["Good: score>=95%", "Fair: score>=50%", "Rest"], weights="equal")
    assert caught.value.doubts
    assert classes_of(ic.classify(table, {"Good": "fit>=3", "Rest": None}))[:2] == ["Rest", "Good"]


@pytest.fixture
def quarters(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return [examples / "segments" / f"suppliers_q{number}.csv" for number in (1, 2)]


def test_a_model_keeps_the_thresholds_as_numbers(run, quarters):
    rules = [f"--class={rule}" for rule in QUADRANTS]
    assert run("classify", quarters[0], *rules, "--save", "m.json").exit_code == 0
    first, second = (pl.read_csv(path) for path in quarters)
    spend = pl.col("Annual spend").str.replace_all("[$,]", "").cast(pl.Float64)
    median = first.select(spend.median()).item()
    expected = second.select(2 * (spend < median) + (pl.col("Supply risk") < 3)).to_series()
    placed = json.loads(run("assign", "m.json", quarters[1], "--json").stdout)
    assert placed["labels"] == expected.to_list()
    assert ic.load_model("m.json").rules.rules[1].conditions[0].values == (median,)


def test_every_output_takes_classes(run, quarters, tmp_path):
    rules = [f"--class={rule}" for rule in QUADRANTS]
    files = ["--out", "a.xlsx", "--report", "a.html", "--plot", "a.svg", "--save-config", "a.toml"]
    shown = run("classify", quarters[0], *rules, *files).stdout
    page = (tmp_path / "a.html").read_text("utf-8")
    for text in (shown, page):
        assert "near a boundary" in text
        assert "Annual spend, of $" in text
    assert "ifsclust classify" in page
    assert "(median)" in (tmp_path / "a.svg").read_text("utf-8")
    assert (
        run("classify", quarters[0], "--config", "a.toml").stdout.split("\n")[:9]
        == (shown.split("\n")[:9])
    )
    assert {*pl.read_excel("a.xlsx", sheet_name="items")["group"]} == {
        rule.split(":")[0] for rule in QUADRANTS
    }


def test_since_tells_an_item_that_changed_from_a_threshold_that_shifted():
    before = read("name,spend / a,10 / b,20 / c,30 / d,40 / e,50")
    now = read("name,spend / a,900 / b,20 / c,31 / d,40 / e,50")
    rules = ["Big: spend>=median", "Small"]
    changes = ic.classify(now, rules, since=ic.classify(before, rules).to_dict()).changes
    assert [(m.item, m.now, m.cause) for m in changes.moved] == [
        ("a", "Big", "item"),
        ("c", "Small", "others"),
    ]
    assert [(each.item, each.way) for each in changes.large] == [("a", "higher")]
    with pytest.raises(ic.InputError, match="none of these classes"):
        ic.classify(now, rules, since=ic.cluster(before, 2).to_dict())


def test_since_tells_an_item_that_fell_from_one_that_was_overtaken():
    before = read("name,price (cost) / a,100 / b,200 / c,300 / d,400")
    now = read("name,price (cost) / a,350 / b,201 / c,300 / d,400")
    changes = ic.rank(now, since=ic.rank(before).to_dict()).changes
    assert [(m.item, m.before, m.now, m.cause) for m in changes.moved] == [
        ("a", 1, 3, "item"),
        ("b", 2, 1, "others"),
        ("c", 3, 2, "others"),
    ]
    assert [(each.item, each.way) for each in changes.large] == [("a", "worse")]


def test_a_large_change_is_listed_even_if_the_item_stayed(quarters):
    first, second = (ic.read_table(path) for path in quarters)
    changes = ic.cluster(second, since=ic.cluster(first).to_dict()).changes
    assert ("Supplier 037", "On-time %", "lower") in [
        (each.item, each.criterion, each.way) for each in changes.large
    ]


def test_cluster_gives_each_groups_share_of_a_total():
    table = read("name,revenue,units,price / a,10,1,5 / b,30,2,6 / c,460,9,70 / d,500,8,80")
    assert [g["shares"] for g in ic.cluster(table, 2).to_dict()["groups"]] == [
        {"revenue": {"total": 40, "share": 0.04}},
        {"revenue": {"total": 960, "share": 0.96}},
    ]
    assert ic.cluster(table, 2, total="units").totals["units"].tolist() == [3, 17, 0]


def test_an_empty_class_and_an_item_in_none_reach_every_output(run, examples, tmp_path):
    rules = ["--class=Top: score>=99%", "--class=Good: quality>=good", "--class=Cheap: price<70"]
    files = {"--out": "a.xlsx", "--report": "a.html", "--save": "a.json"}
    outputs = [f"{flag}={tmp_path / name}" for flag, name in files.items()]
    result = json.loads(
        run("classify", examples / "suppliers.csv", *rules, *outputs, "--json").stdout
    )
    assert result["warnings"][0] == "No item is in Top."
    assert None in result["labels"]
    placed = run("assign", tmp_path / "a.json", examples / "suppliers.csv", "--json")
    assert json.loads(placed.stdout)["labels"] == result["labels"]


def test_item_explains_a_class():
    table = read("name,spend,risk / a,900,4 / b,480,5 / c,,4 / d,40,1 / e,70,2")
    result = ic.classify(table, ["Watch: spend>=500, risk>=3", "Routine"])
    near, blank = (ic.item(result, name).to_dict() for name in "bc")
    assert (near["group"], near["could_be"], near["why"]) == ("Routine", [], [])
    assert [(c["criterion"], c["value"], c["group"]) for c in near["least_changes"]] == [
        ("spend", 500, "Watch")
    ]
    assert (blank["could_be"], blank["reasons"]) == (["Watch"], ["spend is blank"])


@pytest.mark.parametrize("options", [{"sizes": "4..4"}, {"method": "hierarchical"}])
def test_since_gives_causes_without_centers(options):
    # The item a leaps to the far end, so the boundary shifts past e, which has hardly changed.
    before = read("name,x / a,0 / b,10 / c,20 / d,30 / e,42 / f,74 / g,80 / h,90")
    now = read("name,x / a,85 / b,10 / c,20 / d,30 / e,41 / f,74 / g,80 / h,90")
    earlier = ic.cluster(before, 2, sizes="4..4").to_dict()
    changes = ic.cluster(now, 2, since=earlier, **options).changes
    assert [(move.item, move.cause) for move in changes.moved] == [("a", "item"), ("e", "others")]


def test_since_sees_a_small_change_that_crosses_a_limit_on_sizes():
    before = read("name,x / a,0 / b,10 / c,20 / d,44 / e,46 / f,70 / g,80 / h,90")
    now = read("name,x / a,0 / b,10 / c,20 / d,48 / e,46 / f,70 / g,80 / h,90")
    earlier = ic.cluster(before, 2, sizes=4).to_dict()
    changes = ic.cluster(now, 2, sizes=4, since=earlier).changes
    assert [(move.item, move.cause) for move in changes.moved] == [("d", "item"), ("e", "others")]
    assert changes.large == ()


def test_a_merged_rating_is_said_by_its_nearest_word():
    text = "expert,name,fit / 1,a,good / 2,a,good / 3,a,medium good / 1,b,bad / 2,b,bad / 3,b,bad"
    change = ic.classify(read(text), ["A: fit>=good", "B"]).classes.least_changes(0)[0]
    assert (change.before, change.after, change.group) == ("just under good", "good", "A")


def test_assume_gives_classes_by_score_their_directions():
    table = read("name,price,speed / a,100,900 / b,400,300 / c,120,800", assume=True)
    result = ic.classify(table, ["Good: score>=70%", "Rest"])
    assert result.labels.tolist() == [0, 1, 0]
    assert result.warnings[-1].endswith("Assumed: Less is better on price.")


def test_since_names_a_level_that_no_item_has_any_more():
    before = read("name,x,site / a,1,Leeds / b,2,York / c,80,Hull / d,90,Hull", category="site")
    now = read("name,x,site / A,85,Hull / b,2,York / c,80,Hull / e,3,York", category="site")
    changes = ic.cluster(now, 2, since=ic.cluster(before, 2).to_dict()).changes
    assert [move.cells for move in changes.moved] == [{"x": ("1", "85"), "site": ("Leeds", "Hull")}]
    assert (changes.new, changes.gone) == (("e",), ("d",))
