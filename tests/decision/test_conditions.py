"""The language of --require. The items that pass are worked out by hand."""

import io

import polars as pl
import pytest

import ifsclust as ic

SHOP = """name,brand,price,disk,on time,uptime,weight (kg),quality,model
a,Dell,"1,200",512GB,97.5%,0.99,1.2,good,XPS Pro
b,HP,950,1TB,90%,0.9,0.9,very good,Elite
c,Acer,"1,000",256GB,89.9%,0.85,2.5,fair,Swift pro 14
d,HP,300,2TB,,0.95,1.5,bad,Basic
e,Dell,50,128GB,60%,0.5,3.1,good,
"""
GERMAN = "name;price;quality\na;1.200,50;good\nb;950,00;very good\nc;1.000,00;fair\n"


def table_of(text, **options):
    return ic.read_table(io.BytesIO(text.encode()), id="name", **options)


@pytest.mark.parametrize(
    ("rule", "passing"),
    [
        ("price<=1,000", "bcde"),
        ("price<=1,000, quality>=good", "be"),
        ("price=950|1,000", "bc"),
        ("price>=median", "abc"),
        ("price>median", "ac"),
        ("quality>=median", "abe"),
        # Of 3,500 in all, 1,200 and 1,000 make 62.9%, and 950 carries that past 80%.
        ("price in top 80%", "abc"),
        ("price in top 62%", "ac"),
        ("price in top 100%", "abcde"),
        ("disk>=1TB", "bd"),
        ("disk<512 gb", "ce"),
        ("on time>=90%", "ab"),
        ("on time!=90%", "ace"),
        ("uptime>=90%", "abd"),
        ("weight<=1500g", "abd"),
        ("brand=Dell|hp", "abde"),
        ("brand!=Dell | HP", "c"),
        ("quality=good|fair", "ace"),
        ("model contains PRO", "ac"),
        ("model contains elite|basic", "bd"),
        ("time>=90", "ab"),
    ],
)
def test_a_requirement_keeps_these_items(rule, passing):
    assert "".join(table_of(SHOP, number="disk", require=rule).items) == passing


@pytest.mark.parametrize(("rule", "passing"), [("price>=1.100", "a"), ("price<1000.5", "bc")])
def test_a_value_has_the_tables_decimal_mark(rule, passing):
    assert "".join(table_of(GERMAN, require=rule).items) == passing


@pytest.mark.parametrize(("rule", "passing"), [("x<=0.1", "a"), ("x>=0.7", "bc"), ("x=0.7", "b")])
def test_single_precision_does_not_miss_its_own_value(rule, passing):
    frame = pl.DataFrame({"name": [*"abc"], "x": pl.Series([0.1, 0.7, 0.9], dtype=pl.Float32)})
    assert "".join(ic.DecisionTable.from_frame(frame, require=rule).items) == passing


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("price<=1.5x", "no value"),
        ("price<=90%", "no value"),
        ("disk>=3kg", "no value"),
        ("price>=1|2", "Alternatives"),
        ("price>1 quality>bad", "comma"),
        ("brand=Dell|HPP", "Did you mean 'HP'"),
        ("quality in top 80%", "needs amounts"),
        ("price in top 180%", "up to 100%"),
        ("brand>=median", "no order"),
    ],
)
def test_a_bad_requirement_is_refused(rule, message):
    with pytest.raises(ic.InputError, match=message):
        table_of(SHOP, number="disk", require=rule)


# Under Technical, Acme has 30 of 60 points, Brin 36 and Cora 54. In all they have 70, 68 and 62.
CARD = """Category,Criterion,Weight,Acme,Brin,Cora
Technical,Method,40,5,6,9
Technical,Staff,20,5,6,9
Commercial,Terms,40,10,8,2
"""


@pytest.mark.parametrize(
    ("rule", "passing"),
    [
        ("Technical>=60%", ("Brin", "Cora")),
        ("technical>0.6", ("Cora",)),
        ("score>=68", ("Acme", "Brin")),
        ("score>median", ("Acme",)),
    ],
)
def test_every_job_heeds_a_requirement_on_points(rule, passing):
    table = ic.read_table(io.BytesIO(CARD.encode()), cost="none", require=rule)
    assert ic.rank(table).table.items == passing
    assert ic.classify(table, ["Good: Terms>0"]).table.items == passing
    if len(passing) > 1:
        assert ic.cluster(table, 2).table.items == passing
        assert ic.compare_rankings(table).to_frame().height == 2


def test_a_share_of_points_is_given_as_the_reason_and_cannot_be_mistaken():
    def ranked(rule):
        return ic.rank(ic.read_table(io.BytesIO(CARD.encode()), cost="none", require=rule))

    reasons = ranked("Technical>=60%").table.excluded.reasons.to_list()
    assert reasons == ["Technical is 50%, and must be at least 60%"]
    for rule in ("Technical>=42", "score>=6.5"):
        with pytest.raises(ic.InputError, match="share of its points"):
            ranked(rule)


def test_a_tender_is_scored_again_among_those_that_pass_its_technical_gate(cases):
    path = cases / "awards" / "tender.xlsx"
    ranking = ic.rank(ic.read_table(path, assume=True, require="Technical>=60%"))
    scores = dict(zip(ranking.table.items, ranking.scores.round(4).tolist(), strict=True))
    assert scores == {"Alpha FM": 0.8436, "Bravo Services": 0.8366, "Castell Ltd": 0.8090}
    assert "Technical is 52.8%, and must be at least 60%" in ranking.table.excluded.reasons
