"""One table reads alike in every layout, and an ordinary table is never taken for another."""

import io

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsclust as ic
from tests.tables import cells, read, workbook

ITEMS = ("Arlo", "Brin", "Coda", "Dune")
CRITERIA = ("Quality", "Delivery", "Service")
SCALES = (
    ("1", "2", "3", "4", "5"),
    ("very poor", "poor", "fair", "good", "excellent"),
    ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"),
    ("(0.1 0.8)", "(0.3 0.5)", "(0.5 0.5)", "(0.6 0.1)", "(0.9 0)"),
)
BODY = "a,1,2 / b,3,4 / c,5,9"


def written(rows):
    return " / ".join(",".join(row) for row in rows)


def layouts(rating, items, criteria):
    """The same two experts' ratings, as rating(expert, item, criterion), in each layout."""
    experts, when = ("DM1", "DM2"), "2026-03-01 10:00"
    pairs = [(c, i) for c in criteria for i in items]
    rows = [[e, i, *(rating(e, i, c) for c in criteria)] for e in experts for i in items]
    answers = [[when, e, *(rating(e, i, c) for c, i in pairs)] for e in experts]
    yield written([["expert", "name", *criteria], *rows])
    yield written(
        [["Timestamp", "Name", "Which one are you rating?", *criteria]] + [[when, *r] for r in rows]
    )
    yield written([["Timestamp", "Name", *(f"{c} [{i}]" for c, i in pairs)], *answers])
    yield written([["Timestamp", "Name", *(f"How good is {i}? [{c}]" for c, i in pairs)], *answers])
    long = [[e, i, c, rating(e, i, c)] for e in experts for c, i in pairs]
    yield written([["rater", "option", "criterion", "score"], *long])
    crossed = [(e, c) for e in experts for c in criteria]
    wide = [[i, *(rating(e, i, c) for e, c in crossed)] for i in items]
    yield written([["name", *(f"{c}_{e}" for e, c in crossed)], *wide])
    by_item = [[i, c, *(rating(e, i, c) for e in experts)] for i in items for c in criteria]
    yield written([["Supplier", "Criterion", *experts], *by_item])
    by_expert = [[e, c, *(rating(e, i, c) for i in items)] for e, c in crossed]
    yield written([["Evaluator", "Criterion", *items], *by_expert])
    across = {e: [[c, *(rating(e, i, c) for i in items)] for c in criteria] for e in experts}
    yield workbook({e: [["Criterion", *items], *across[e]] for e in experts})


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.data(), st.integers(2, 4), st.integers(2, 3))
def test_every_layout_gives_the_same_table(data, height, width):
    scales = {criterion: data.draw(st.sampled_from(SCALES)) for criterion in CRITERIA}
    drawn = {}

    def rating(*key):
        if key not in drawn:
            drawn[key] = data.draw(st.sampled_from(scales[key[2]]))
        return drawn[key]

    plain, *others = map(read, layouts(rating, ITEMS[:height], CRITERIA[:width]))
    assert (plain.items, tuple(cells(plain))) == (ITEMS[:height], CRITERIA[:width])
    for table in others:
        assert (table.items, cells(table)) == (plain.items, cells(plain))
        assert table.panel.experts == ("DM1", "DM2")


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Weight,Type,a,b,c / x,20%,min,1,3,5 / y,80%,max,2,4,9 / Total,100%,,1.8,3.8,8.2",
        "No.,Criteria,Description,Weight,Goal,a,b,c"
        " / 1,x,Its cost,2,lower,1,3,5 / 2,y,Fit,8,higher,2,4,9",
        "Criterion,Weight,a score,a weighted,b score,b weighted,c score,c weighted"
        " / x (cost),.2,1,.2,3,.6,5,1 / y (max),.8,2,1.6,4,3.2,9,7.2",
        "Criterion,Weight,a,b,c / Money,,,, / x (min),1,1,3,5 / Fit,,,, / y (max),4,2,4,9",
        "item,criterion,weight,type,value / a,x,.2,cost,1 / ,y,.8,benefit,2 / b,x,.2,cost,3"
        " / ,y,.8,benefit,4 / c,x,.2,cost,5 / ,y,.8,benefit,9",
        "Judge,Criterion,Weight,a,b,c / Ann,x (min),.1,1,3,5 / Ann,y (max),.9,2,4,9"
        " / Bob,x (min),.3,1,3,5 / Bob,y (max),.7,2,4,9",
        "Criteria,Weight,a Score,a Weighted,b Score,b Weighted,c Score,c Weighted"
        " / x (min),2,1,2,3,6,5,10 / y (max),8,2,16,4,32,9,72 / Sum,10,,18,,38,,82",
        "a,b,c,Weight,Criterion / 1,3,5,20,x (cost) / 2,4,9,80,y (max)",
        "Category,Weight,a,b,c / x (cost),20,1,3,5 / y (max),80,2,4,9",
        "Kriterium;Gewicht;a;b;c / x (min);0,2;1;3;5 / y (max);0,8;2;4;9",
        "Criterion,Vekt,a,b,c / x (min),0.2,1,3,5 / y (max),0.8,2,4,9",
        "Criterion,Weight,a,b,c / x (min),1,1,3,5 / y (max),4,2,4,9 / Net,,9,19,41",
        "Criterion,Weight,a,b,c / x (min),1,1/15,3/15,5/15 / y (max),4,2/40,4/40,9/40",
        "|Criterion|Weight|a|b|c| / |---|---|---|---|---| / |**x (min)**|20%|1|3|**5**|"
        " / |y (max)|80%|2|4|9| / |**Total**|100%|**1.8**|**3.8**|**8.2**|",
        "item,criterion,weight,score / a,x (min),.2,1 / a,y (max),.8,2 / a,Total,1,1.8"
        " / b,x (min),.2,3 / b,y (max),.8,4 / b,Total,1,3.8 / c,x (min),.2,5 / c,y (max),.8,9",
        f"Weight,20,80 / name,x (cost),y (max) / {BODY}",
        f"Bids,, / ,min,max / ,20%,80% / name,x,y / {BODY}",
        f"name,x (cost) (20%),y (80%) (max) / {BODY}",
        f"name,x (weight 1) (min),y (weight: 4) (max) / {BODY}",
        *(
            f"name,x (min),y (max) / {BODY} / {label},20,80"
            for label in ("Wt.", "Priority", "Max points", "% of total")
        ),
        f"name,x (min),y (max) / Priority,0.2,0.8 / {BODY}",
        "name,x (min),y (max),Total score,Rank"
        " / Weight,.2,.8,, / a,1,2,1.8,3 / b,3,4,3.8,2 / c,5,9,8.2,1",
    ],
)
def test_weights_and_directions_are_found_wherever_they_stand(text):
    table = read(text)
    assert (table.items, cells(table)) == (("a", "b", "c"), {"x": [1, 3, 5], "y": [2, 4, 9]})
    assert [criterion.direction for criterion in table.criteria] == ["cost", "benefit"]
    assert ic.rank(table).weights.values == pytest.approx([0.2, 0.8])


def test_weights_above_a_named_header_count():
    assert read(f"Weight,20,80 / name,x,y / {BODY}", header=2).weights_rows[0].cells == (
        ("x", "20"),
        ("y", "80"),
    )


@pytest.mark.parametrize("header", [None, 1, 2])
def test_a_header_merged_over_two_rows(header):
    text = "Supplier,Price,Technical, / ,,Quality,Service / a,90,4,3 / b,80,2,5 / c,70,1,1"
    table = read(text, header=header)
    assert (table.items, list(cells(table))) == (("a", "b", "c"), ["Price", "Quality", "Service"])
    if header != 2:
        assert [criterion.category for criterion in table.criteria] == [
            "",
            "Technical",
            "Technical",
        ]


@pytest.mark.parametrize(
    "text",
    [
        "Feature,Reach,Impact,Effort / Search,5,3,2 / Export,1,2,4 / Login,3,3,3",
        "Criteria,C1,C2,C3 / A1,5,3,2 / A2,1,2,4 / A3,3,3,3",
        "Stock,Weight,Return,Risk / ABC,50,3,2 / DEF,30,2,4 / GHI,20,3,3",
        "Supplier,Price,Quality,x / Quality Foods,5,3,2 / Speed Co,1,2,4 / Value Ltd,3,3,3",
        "name,Price [USD],Price [EUR],Fee [USD] / a,50,45,2 / b,11,10,4 / c,33,30,3",
        "name,Quantile (25%),Quantile (75%),x / a,5,7,2 / b,1,2,4 / c,3,3,3",
        "team,Goals for,Goals against,x / a,5,3,2 / b,1,2,4 / c,3,3,3",
        "car,Year,cylinders,gears / a,2019,4,5 / b,2021,6,5 / c,2019,4,5",
        "task,Start Date,Progress,Status,x / a,2026-01-02,5,3,2 / b,2026-01-03,1,2,4 / c,,3,3,3",
        "Timestamp,Supplier,Price,Qty,kg / 1/1/26,A,400,3,20"
        " / 2/1/26,B,500,3,31 / 3/1/26,A,200,7,40",
        "customer,spend,visits,x / c1,5,3,2 / c2,1,2,4 / c3,3,3,3",
        "Person,1,2,3 / Ann,5,3,2 / Bob,1,2,4 / Cy,3,3,3",
        "shop,x,y,Total / a,5,3,20 / b,1,2,4 / c,3,3,31",
        "Price\tQuality\tFit / a b\t5\t3\t2 / c\t1\t2\t4 / d\t3\t3\t3",
        "Price Quality Fit / a 5 3 2 / c 1 2 4 / d 3 3 3",
    ],
)
def test_an_ordinary_table_stays_as_it_is(text):
    table = read(text)
    assert (len(table), len(table.criteria), table.weights_rows) == (3, 3, ())
    assert {criterion.kind for criterion in table.criteria} == {"number"}


def test_whole_points_beside_each_score_are_no_items():
    table = read("Criteria,Weight,a,a pts,b,b pts / x,5,4,20,3,15 / y,3,5,15,3,9 / z,2,2,4,5,10")
    assert (table.items, cells(table)) == (("a", "b"), {"x": [4, 3], "y": [5, 3], "z": [2, 5]})


def test_a_pugh_matrix_scores_its_signs():
    table = read("Criteria,Weight,a,b,c / x,3,0,+,- / y,2,0,-,-- / z,5,0,++,S / Sum +,,0,3,0")
    assert cells(table) == {"x": [0, 1, -1], "y": [0, -1, -2], "z": [0, 2, 0]}
    assert cells(read("name,x,y,test / a,1,-,+ / b,2,3,- / c,3,4.5,+"))["y"] == [None, 3, 4.5]


def test_a_weighted_criterion_in_words_stops_a_ranking():
    table = read("Criterion,Weight,a,b / x,60%,1,2 / Hosting,40%,Cloud,Own")
    with pytest.raises(ic.InputError, match="without the ratings in 'Hosting'"):
        ic.rank(table, cost="none")


@pytest.mark.parametrize(
    ("header", "items", "criteria"),
    [
        ("{i} [{c}]", ("Arlo", "Brin"), ("Cost", "Quality")),
        ("Service by Dr {i} [{c}]", ("Arlo", "Brin"), ("Talks were clear", "The pace was right")),
        ("{c} [{i}]", ("A new roof for the hall", "Ten more racks for bikes"), ("Cost", "Fit")),
    ],
)
def test_a_grid_tells_its_items_from_its_criteria(header, items, criteria):
    names = ",".join(header.format(i=i, c=c) for i in items for c in criteria)
    table = read(f"Marca temporal,{names} / 1/1/2026,1,2,3,4 / 2/1/2026,3,4,5,4")
    assert table.items == items
    assert cells(table) == dict(zip(criteria, ([2, 4], [3, 4]), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "view,E1_x,E2_x,x_mean,E1_y,E2_y / a,1,3,2,5,5 / b,4,4,4,1,2",
        "Timestamp,Your name,Team,x,y / 1/1/26,Ann,a,1,5 / 1/1/26,Ann,b,4,1"
        " / 2/1/26,Bob,a,3,5 / 2/1/26,Bob,b,4,2",
        "voter,motion,x,y / Ann,a,1,5 / Ann,b,4,1 / Bob,a,3,5 / Bob,b,4,2",
    ],
)
def test_experts_are_told_by_how_they_cross_the_items(text):
    table = read(text)
    assert (table.items, cells(table)) == (("a", "b"), {"x": [2, 4], "y": [5, 1.5]})


def test_a_survey_keeps_its_respondents_apart_from_their_answers():
    table = read(
        "Timestamp,What did you learn?,3. How much would you pay for this product?,Fit,Buy"
        " / 1/1/26,Loops,Little,4,Yes / 1/1/26,Some CSS,A lot,2,Maybe / 2/1/26,Tags,Little,5,No"
    )
    assert table.items == ("1", "2", "3")
    assert cells(table) == {"Fit": [4, 2, 5], "Buy": [(1, 0), (0, 0), (0, 1)]}


def test_an_older_qualtrics_export():
    table = read(
        "V1,V2,V3,V4,V5,Q1,Q2 / ResponseID,Name,IPAddress,StartDate,Finished,Fit,Timing-Page Submit"
        " / R_1a,Anon,192.0.2.1,2026-01-01,1,4,3.2 / R_2b,Anon,192.0.2.2,2026-01-01,1,2,8.1"
    )
    assert (table.items, cells(table)) == (("R_1a", "R_2b"), {"Fit": [4, 2]})


def test_the_outcome_of_a_tender_is_no_criterion():
    assert list(cells(read("bid,x,y,awarded / a,1,2,no / b,3,4,yes / c,2,2,no"))) == ["x", "y"]


def test_options_overrule_the_guess_of_a_code():
    text = "x,origin / " + " / ".join(f"{i * 1.5},{1 + i % 3}" for i in range(30))
    assert list(cells(read(text))) == ["x"]
    for options in {"number": "origin"}, {"use": "x,origin"}, {"cost": "origin"}:
        assert list(cells(read(text, **options))) == ["x", "origin"]
    assert read(text, truth="origin").truth[:2].to_list() == ["1", "2"]


@pytest.mark.parametrize(
    "column",
    [
        "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree",
        "Extremely dissatisfied|Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Very unlikely|Unlikely|Somewhat unlikely|Neutral|Somewhat likely|Likely|Very likely",
        "Poor|Fair|Satisfactory|Very good|Excellent",
        "Never|Very rarely|Rarely|Sometimes|Often|Usually|Always",
        "★☆☆☆☆|★★|⭐⭐⭐|★★★★☆|★★★★★",
        "1 - Poor|2|3|4 = Good|Excellent (5)",
    ],
)
def test_a_built_in_scale_ranks_in_its_order(column):
    said = column.split("|")
    table = read(
        "name,q / " + " / ".join(f"n{i},{word}" for i, word in enumerate(said)) + " / z,Don't know"
    )
    assert ic.rank(table, cost="none").ranks.tolist()[:-1] == list(range(len(said), 0, -1))
    assert cells(table)["q"][-1] is None


@pytest.mark.parametrize(
    ("column", "values", "unit"),
    [
        ("128GB SSD|1TB HDD|8GB / 12GB|?", [128, 1000, 8, None], "GB"),
        ("1.5 kg|900 g|2kg (boxed)|1234g|1.1kg", [1.5, 0.9, 2, 1.234, 1.1], "kg"),
        ("about 120|60|~70|$80 each", [120, 60, 70, 80], "$"),
    ],
)
def test_number_takes_the_leading_amount(column, values, unit):
    frame = pl.DataFrame({"x": column.split("|")})
    table = ic.DecisionTable.from_frame(frame, number="x")
    assert (cells(table)["x"], table.criteria[0].unit) == (values, unit)
    assert cells(ic.DecisionTable.from_frame(frame, number="x", like=table.criteria)) == cells(
        table
    )


def test_number_does_not_mix_families_of_units():
    with pytest.raises(ic.InputError, match="other numbers are in GB"):
        read("name,x / a,8GB / b,4GB / c,2kg", number="x")


def test_several_columns_name_the_items():
    assert read("make,model,x / VW,Up,1 / VW,Polo,2", id="make,model").items == ("VW Up", "VW Polo")


def test_addresses_are_never_names_or_experts():
    assert read("who,x / a@example.com,1 / b@example.com,2").items == ("1", "2")
    assert read("name,x / Ann,1 / Bob,4 / 192.0.2.1,2").items == ("Ann", "Bob", "Item 3")
    rated = read("rater,name,x / a@example.com,p,1 / b@example.com,p,2 / a@example.com,q,2")
    assert rated.panel.experts == ("Expert 1", "Expert 2")
    assert "@" not in " ".join(rated.notes)


def test_the_column_of_experts_that_the_reader_adds_holds_no_address():
    rows = [["Bids"], ["item", "x", "y"], ["a", "good", "fair"], ["b", "poor", "good"]]
    form = "Timestamp,Email,Cost [a],Cost [b],Fit [a],Fit [b] / 1/1/26,a@x.org,1,2,3,4"
    for content in workbook({"a@x.org": rows, "b@x.org": rows}), f"{form} / 1/1/26,b@x.org,2,2,1,4":
        table = read(content)
        assert table.panel.experts == ("Expert 1", "Expert 2")
        assert "@" not in str([table.notes, table.original.rows()])


def test_a_surveymonkey_export():
    table = read(
        "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,Quality,,Service,"
        " / ,,,,,,Acme,Brin,Acme,Brin"
        " / 11400001,4200,2026-03-01,2026-03-01,192.0.2.1,,5,2,4,1"
        " / 11400002,4200,2026-03-02,2026-03-02,192.0.2.2,,3,2,4,3"
    )
    assert (table.items, cells(table)) == (("Acme", "Brin"), {"Quality": [4, 2], "Service": [4, 2]})


def test_two_currencies_that_only_formats_show_are_told_apart():
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "a", "b", "c"])
        sheet.write(0, 1, "price")
        for row, code in enumerate(["$#,##0", "[$$-409]#,##0", "#,##0 [$€-407]"], 1):
            sheet.write(row, 1, 100 * row, book.add_format({"num_format": code}))
    with pytest.raises(ic.InputError, match=r"row 4 has '€300'.*other numbers are in \$"):
        read(raw.getvalue())


def test_arff_takes_quoted_names_and_blanks():
    table = read(
        "@RELATION r / @attribute name string / @attribute 'top speed' real"
        " / @data / 'a, b',1 / c,?"
    )
    assert (table.items, cells(table)) == (("a, b", "c"), {"top speed": [1, None]})


def test_a_total_is_no_item_of_a_table_in_parts(tmp_path):
    from ifsclust.distributed.parquet import Parts

    pl.DataFrame({"name": ["a", "b", "c", "Total"], "x": [1, 2, 4, 7]}).write_parquet(
        tmp_path / "p.parquet"
    )
    parts = Parts.find(tmp_path)
    assert parts.pieces[0].read()["name"].to_list() == ["a", "b", "c"]
    assert "totals" in parts.notes[0]


def test_a_subtotal_does_not_count_beside_its_parts():
    parts = [(31, 12, 7), (25, 20, 9), (40, 11, 2), (18, 15, 5), (33, 24, 8)]
    rows = [f"t{at},{a + b},{a},{b},{c}" for at, (a, b, c) in enumerate(parts)]
    text = " / ".join(["team,design,drawings,finish,talk", *rows])
    assert [each.name for each in read(text).criteria] == ["drawings", "finish", "talk"]
    assert len(read(text, number="design").criteria) == 4
    assert len(read(text.replace("t4,57", "t4,58")).criteria) == 4
