"""The questions that follow a ranking, asked as a user asks them."""

import json
import re
from itertools import permutations
from pathlib import Path

import polars as pl
import pytest

import ifsclust as ic
from ifsclust_cli.main import COMMANDS, main
from tests.tables import read

SHOP = """name,brand,price (cost),quality,since
"Ace, Ltd",Acme,400,good,2020-01-05
Bolt,Acme,"1,200.50",very good,2021-03-01
Cog,Zeta,500,fair,2019-07-09
Dyn,Zeta,,excellent,2024-02-02
Eon,Zeta,450,bad,2018-11-30
Fox,Acme,250,fair,2022-05-06
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, examples):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text(SHOP)
    Path("now.csv").write_bytes((examples / "suppliers.csv").read_bytes())


@pytest.fixture
def ask(run):
    def answer(*arguments):
        result = run(*arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return answer


@pytest.mark.parametrize(
    ("rules", "excluded"),
    [
        (["price<=500"], ["Bolt", "Dyn"]),
        (["Price < 500"], ["Bolt", "Cog", "Dyn"]),
        (["quality>=good"], ["Cog", "Eon", "Fox"]),
        (["brand=acme"], ["Cog", "Dyn", "Eon"]),
        (["name!=Cog"], ["Cog"]),
        (["since>=2020-01-05"], ["Cog", "Eon"]),
        (["brand=Acme", "price<=500"], ["Bolt", "Cog", "Dyn", "Eon"]),
    ],
)
@pytest.mark.parametrize("command", [["rank"], ["cluster", "--c", 2]])
def test_an_item_that_fails_a_requirement_is_excluded(ask, command, rules, excluded):
    result = ask(*command, "shop.csv", *(f"--require={rule}" for rule in rules))
    assert [each["item"] for each in result["excluded"]] == excluded
    ranks = result.get("ranking", result)["ranks"]
    assert [name for name, rank in zip(result["items"], ranks, strict=True) if not rank] == excluded


def test_an_excluded_item_takes_no_part_in_the_scales(ask):
    # By hand: 400 is now the least price, so Ace has (1 + 0.7 - 0.2) / 2 and 400 / 400.
    result = ask("rank", "shop.csv", "--require", "price>=400", "--weights", "equal")
    assert result["scores"][0] == pytest.approx((0.75 + 1) / 2)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_an_export_keeps_an_excluded_item_with_its_reason(run, suffix):
    run("cluster", "shop.csv", "--c", 2, "--require", "price<=500", "--out", f"out.{suffix}")
    items = {"sheet_name": "items"} if suffix == "xlsx" else {}
    reader = {"csv": pl.read_csv, "xlsx": pl.read_excel, "parquet": pl.read_parquet}[suffix]
    bolt = reader(f"out.{suffix}", **items).row(1, named=True)
    assert (bolt["name"], bolt["group"], bolt["rank"]) == ("Bolt", None, None)
    assert bolt["price (cost)"] == ("1,200.50" if suffix == "csv" else 1200.5)
    assert bolt["excluded"] == "price is 1,200.50, and must be at most 500"


def test_requirements_may_be_added_one_by_one():
    table = ic.read_table("shop.csv", require=["price<=500", "brand=Acme"])
    assert table.items == ("Ace, Ltd", "Fox")
    assert table.excluded.names.to_list() == ["Bolt", "Cog", "Dyn", "Eon"]
    assert table.all_names() == list(ic.read_table("shop.csv").items)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rank", "--require", "price<=5"], "No item meets"),
        (["rank", "--require", "price>600", "--require", "brand=Zeta"], "No item meets all"),
        (["rank", "--require", "prise<=5"], "price"),
        (["rank", "--require", "__import__('os')"], "Write a column, a sign and a value"),
        (["rank", "--require", "price<=1+1"], "--require"),
        (["rank", "--require", "brand<Acme"], "no order"),
        (["rank", "--why", "Bolt,Bolt"], "twice"),
        (["rank", "--why", "Bolt,Cogg"], "Cog"),
        (["rank", "--why", "Bolt"], "two items"),
        (["rank", "--why", "Bolt,Cog", "--require", "price<=500"], "'Bolt' is excluded"),
        (["item", "Nobody"], "There is no item"),
        (["cluster", "--c", 2, "--names", "G3=Top"], "none of the groups G1, G2"),
        (["cluster", "--c", 2, "--names", "G1=Top,G2=top"], "the same label"),
        (["cluster", "--names", "Top"], "G1=Premium"),
        (["cluster", "--since", "shop.csv"], "is not what"),
        (["compare", "--rankings", "--m", 2], "--m has no effect"),
    ],
)
def test_bad_input_gets_a_clear_error(run, arguments, message):
    result = run(arguments[0], "shop.csv", *arguments[1:])
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_repeated_name_is_no_answer(run):
    Path("twice.csv").write_text(SHOP.replace("Eon", "Cog"))
    assert "2 items are named 'Cog'" in run("item", "twice.csv", "Cog", "--id", "name").stderr


def test_why_takes_a_name_that_holds_a_comma(ask):
    why = ask("rank", "shop.csv", "--why", "Ace, Ltd,Cog", "--weights", "equal")["why"]
    assert why["items"] == ["Ace, Ltd", "Cog"]
    assert why["differences"] == pytest.approx({"quality": 0.1, "price": (250 / 400 - 0.5) / 2})


@pytest.mark.parametrize("method", ["points", "topsis", "vikor"])
def test_wins_are_shares_and_the_working_is_shown(run, ask, method):
    wins = ask("rank", "now.csv", "--stability", "--method", method)["wins"]
    assert sum(wins) == pytest.approx(1)
    assert wins[4] == 0
    heading = {"points": "weight times value", "topsis": "d+", "vikor": " Q "}[method]
    assert heading in run("rank", "now.csv", "--explain", "--method", method).stdout


def test_rankings_are_compared_by_their_correlation(ask):
    from scipy.stats import spearmanr

    points, vikor = ask("compare", "now.csv", "--rankings", "--methods", "points,vikor")["methods"]
    assert points["spearman"]["vikor"] == pytest.approx(
        spearmanr(points["ranks"], vikor["ranks"])[0]
    )


def test_one_item(ask):
    eon = ask("item", "shop.csv", "eon", "--c", 2)
    assert (eon["item"], set(eon["dominated_by"])) == ("Eon", {"Ace, Ltd", "Fox"})
    assert eon["to_first"]


def test_the_suggested_change_moves_an_item_to_the_better_group():
    grouping = ic.cluster(ic.read_table("now.csv"), 3)
    change = ic.item(grouping, "Birch").to_better_group[0]
    frame = grouping.table.to_frame().filter(name="Birch")
    mu, nu = (
        pl.lit(x).alias(f"{change.criterion}_{p}")
        for p, x in zip(("mu", "nu"), change.value, strict=True)
    )
    new = ic.DecisionTable.from_frame(frame.with_columns(mu, nu), like=grouping.table.criteria)
    assert ic.assign(grouping, new).to_frame()["group"][0] == change.group != "G2"


def test_a_label_reaches_every_output(run, ask):
    files = "--out", "o.csv", "--save", "m.json"
    groups = ask("cluster", "now.csv", "--names", "G1=Top, but dear,G2=Budget", *files)["groups"]
    assert [group["label"] for group in groups[:2]] == ["Top, but dear", "Budget"]
    assert "delivery" in groups[2]["label"]
    assert pl.read_csv("o.csv")["group_label"][1] == "Budget"
    assert "G2 Budget" in run("assign", "m.json", "now.csv").stdout


def next_quarter():
    """Sorted backwards, without Oak, with Yew, and with Birch rated as Cedar is."""
    _, header, *rows = Path("now.csv").read_text().splitlines()
    kept = [row for row in rows if ",Oak," not in row and ",Birch," not in row]
    cedar = [row for row in rows if ",Cedar," in row]
    copies = [row.replace("Cedar", name) for name in ("Birch", "Yew") for row in cedar]
    Path("next.csv").write_text("\n".join([header, *copies, *kept[::-1]]))


def test_groups_keep_their_names_and_changes_are_told(ask):
    Path("earlier.json").write_text(json.dumps(ask("cluster", "now.csv", "--names", "G1=Top")))
    next_quarter()
    result = ask("cluster", "next.csv", "--c", 3, "--since", "earlier.json", "--save", "m.json")
    top = result["groups"][0]
    assert (top["name"], top["label"], "Alder" in top["members"]) == ("G1", "Top", True)
    changes = result["changes"]
    assert (changes["new"], changes["gone"]) == (["Yew"], ["Oak"])
    birch = next(move for move in changes["moved"] if move["item"] == "Birch")
    assert (birch["from"], birch["to"]) == ("G2", "G3")
    assert birch["cells"]["price"] == ["63", "95"]
    assert ask("assign", "m.json", "next.csv")["labels"] == result["labels"]


def test_an_earlier_result_on_other_criteria_is_refused(run, ask):
    Path("earlier.json").write_text(json.dumps(ask("cluster", "now.csv", "--ignore", "service")))
    assert "other criteria" in run("cluster", "now.csv", "--since", "earlier.json").stderr


def test_saved_options_repeat_a_run_and_the_command_line_comes_first(ask):
    options = "--c", 3, "--m", 1.5, "--weights", "price=40%", "--require", "price>62"
    first = ask("cluster", "now.csv", *options, "--stability", "--save-config", "run.toml")
    assert ask("cluster", "now.csv", "--config", "run.toml") == first
    assert ask("cluster", "now.csv", "--c", 2, "--config", "run.toml")["c"] == 2
    assert ask("rank", "now.csv", "--config", "run.toml")["scores"] == first["ranking"]["scores"]


def test_a_saved_label_follows_its_group_when_the_rows_are_sorted_again(ask):
    ask("cluster", "now.csv", "--c", 3, "--names", "G1=Top", "--save-config", "run.toml")
    next_quarter()
    groups = ask("cluster", "next.csv", "--config", "run.toml")["groups"]
    assert ["Alder" in group["members"] for group in groups if group["label"] == "Top"] == [True]


def test_a_file_of_terms_is_found_beside_the_options(ask, examples, monkeypatch):
    Path("sub").mkdir()
    Path("terms.csv").write_bytes((examples / "terms.csv").read_bytes())
    first = ask(
        "rank", examples / "grades.csv", "--terms", "terms.csv", "--save-config", "sub/r.toml"
    )
    monkeypatch.chdir("sub")
    assert ask("rank", examples / "grades.csv", "--config", "r.toml")["scores"] == first["scores"]


def test_options_may_be_typed_as_plain_toml(ask):
    Path("run.toml").write_text('c = 2\nmax_iter = 50\ncost = "price"\n[weights]\nprice = 3\n')
    result = ask("cluster", "shop.csv", "--config", "run.toml")
    assert (result["c"], result["criteria"][0]["weight"]) == (2, 0.75)


@pytest.mark.parametrize(
    ("text", "message"),
    [("wieghts = 'equal'", "'weights'"), ("out = 'x.csv'", "command line"), ("c = ", "not TOML")],
)
def test_a_bad_file_of_options_is_refused(run, text, message):
    Path("run.toml").write_text(text)
    result = run("cluster", "shop.csv", "--config", "run.toml")
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize("leaver", ["Alder", "Cedar", "Birch", "Dogwood"])
def test_a_saved_label_outlasts_a_member(ask, leaver):
    first = ask(
        "cluster", "now.csv", "--c", 3, "--names", f"{leaver}=Ours", "--save-config", "a.toml"
    )
    again = ask("cluster", "now.csv", "--config", "a.toml", "--require", f"supplier!={leaver}")
    before, now = ({g["label"]: {*g["members"]} for g in r["groups"]} for r in (first, again))
    assert now["Ours"] == before["Ours"] - {leaver}


def test_a_label_follows_most_of_its_members_or_is_said_to_be_lost():
    table = read("name,x / a,1 / b,2 / c,3 / d,50 / e,51 / f,52")
    names = ["d=Low", "a=Low", "b=Low", "gone=Low", "c=Torn", "e=Torn"]
    grouping = ic.cluster(table, 2, names=names)
    assert [g.label if g.named else None for g in grouping.groups] == ["Low", None]
    assert "No group now holds most of the items labelled Torn." in grouping.warnings


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("price<=450", ["Ace, Ltd", "Fox"]), ("Brand=Zeta", ["Cog", "Dyn", "Eon"])],
)
def test_a_must_have_replaces_only_a_saved_one_on_its_column(ask, typed, kept):
    Path("run.toml").write_text('require = ["brand=Acme"]\nblanks = "worst"')
    result = ask("rank", "shop.csv", "--config", "run.toml", "--require", typed)
    assert [
        name for name, rank in zip(result["items"], result["ranks"], strict=True) if rank
    ] == kept


def test_a_new_item_earns_no_more_than_a_criterions_weight(run, ask):
    Path("old.csv").write_text("name,faults,speed\na,2,100\nb,4,80\nc,8,50\n")
    Path("new.csv").write_text("name,faults,speed\nflawless,0,10\nfast,40,900\n")
    run("cluster", "old.csv", "--c", 2, "--cost", "faults", "--save", "model.json")
    assert ask("assign", "model.json", "new.csv")["scores"] == pytest.approx([0.55, 0.525])


def test_cells_are_quoted_so_that_their_differences_show(run):
    rows = "expert,name,fit,price\n1,a,good,$13.75\n2,a,good,\n3,a,very good,\n"
    Path("in.csv").write_text(rows + "1,b,good,$14.20\n2,b,good,\n3,b,good,\n")
    text = run("rank", "in.csv", "--cost", "price", "--why", "a,b").stdout
    assert re.search(r"fit +good \(\+\) +good +\+", text)
    assert re.search(r"price +\$13\.75 +\$14\.20", text)


def test_a_column_is_named_without_its_unit_and_an_item_as_the_page_names_it():
    table = read("单价(元),交货期 (天),fit / 20,35,4 / 30,21,9", cost="单价，交货期")
    assert [each.direction for each in table.criteria] == ["cost", "cost", "benefit"]
    assert table.find_item("Item 2") == 1


def test_item_takes_every_option_that_shapes_a_grouping(ask):
    options = {name: {p.name for p in main.get_command(None, name).params} for name in COMMANDS}
    outputs = {"out", "show", "plot", "plot_kind", "plot_criteria", "save", "markup"}
    assert options["cluster"] - options["item"] == outputs | {
        "explain",
        "dask",
        "stability",
        "show",
    }
    assert ask("item", "now.csv", "Elm", "--weights", "price=99%")["rank"] == 1


def test_labels_are_parted_by_commas_between_pairs():
    table = read("name,x / a,1 / b,2 / c,50 / d,51")
    labels = [g.label for g in ic.cluster(table, 2, names="a=small, cheap,d=big").groups]
    assert labels == ["small, cheap", "big"]


def test_a_grouping_says_which_way_its_amounts_count(run):
    Path("in.csv").write_text("name,price,days\na,100,21\nb,200,14\nc,300,30\n")
    text = run("cluster", "in.csv", "--c", 2, "--cost", "price").stdout
    assert "More is better: days 50.0%" in text
    assert "Less is better: price 50.0%" in text


KINDS_OF_CELL = {
    "words": ["good", "good", "bad", "bad", "very good", "bad"],
    "numbers": [4, 1, 1, 2, 5, 2],
    "answers": ["yes", "no", "no", "yes", "yes", "no"],
    "intervals": ["[1;2]", "[2;4]", "[1;3]", "[5;7]", "[6;9]", "[2;3]"],
}


@pytest.mark.parametrize(("before", "now"), list(permutations(KINDS_OF_CELL, 2)))
def test_a_column_that_changed_its_kind_is_named(before, now):
    def table(kind):
        cells = {"name": [*"ABCDEF"], "quality": KINDS_OF_CELL[kind], "mass": [9, 8, 30, 31, 7, 29]}
        return ic.DecisionTable.from_frame(pl.DataFrame(cells))

    with pytest.raises(ic.InputError, match="The column 'quality' now holds"):
        ic.cluster(table(now), 2, since=ic.cluster(table(before), 2).to_dict())


@pytest.mark.parametrize("cell", ["dear", [1, 2], 10**400], ids=["word", "pair", "huge"])
def test_an_earlier_result_with_a_damaged_cell_is_refused(run, ask, cell):
    earlier = ask("cluster", "now.csv", "--c", 2)
    earlier["cells"]["price"] = [cell] * len(earlier["items"])
    Path("earlier.json").write_text(json.dumps(earlier))
    result = run("cluster", "now.csv", "--c", 3, "--since", "earlier.json")
    assert "which --since needs" in result.stderr
