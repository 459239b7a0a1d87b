"""The commands weights, rank and assign, and the job that the suppliers example stands for."""

import json

import polars as pl
import pytest

ODD_NAMES = ["=1+1", "[red]x", "<b>x</b>", "a\x1b[2Jb"]


@pytest.fixture
def model(run, examples, tmp_path):
    path = tmp_path / "model.json"
    assert run("cluster", examples / "suppliers.csv", "--c", 3, "--save", path).exit_code == 0
    return path


def test_one_command_says_which_belong_together_which_are_best_and_how_sure(run, examples):
    result = json.loads(run("cluster", examples / "suppliers.csv", "--stability", "--json").stdout)
    best = max(result["groups"], key=lambda group: group["score"])
    # The table was made from three kinds of supplier, with Katsura between two of them.
    assert result["c"] == 3
    assert set(best["members"]) - {"Katsura"} == {"Cedar", "Fir", "Hazel", "Maple", "Pine", "Rowan"}
    assert {trait["criterion"] for trait in best["traits"]} >= {"flexibility", "delivery"}
    steadiness = dict(zip(result["items"], result["stability"]["items"], strict=True))
    assert min(steadiness, key=steadiness.get) == "Katsura"
    # The dear and good suppliers score as well, so neither group stays the best throughout.
    assert best["level_with"] == ["G1"]
    assert 0.5 < result["stability"]["best_group"] < 0.9


def test_the_example_script_is_under_ten_lines(examples):
    assert len((examples / "suppliers.py").read_text().splitlines()) < 10


def test_weights_as_text_and_as_json(run):
    # Entropies by hand: x scales to 0, 0.5, 1, which gives 1/6; yes and no have none.
    source = "name,x,sold,flat,note\na,10,yes,1,p q\nb,20,no,1,p q\nc,30,no,1,r s\n"
    result = json.loads(run("weights", "-", "--weights", "entropy", "--json", stdin=source).stdout)
    assert [c["weight"] for c in result["criteria"]] == pytest.approx([5 / 11, 6 / 11, 0])
    assert [column["name"] for column in result["ignored"]] == ["note"]
    shown = run("weights", "-", "--weights", "x=3,sold=1", stdin=source).stdout
    assert ["x", "75.0%"] in map(str.split, shown.splitlines())
    by_entropy = run("weights", "-", "--weights", "entropy", stdin=source).stdout
    assert ["x", "45.5%", "0.1667"] in map(str.split, by_entropy.splitlines())
    assert "Weight 0, since all items are equal there: flat." in shown


def test_rank_as_json_and_in_a_file(run, tmp_path):
    source, out = "name,price\na,30\nb,10\nc,?\nd,10\n", tmp_path / "ranks.csv"
    result = json.loads(run("rank", "-", "--cost", 2, "--json", "--out", out, stdin=source).stdout)
    assert result["items"] == ["a", "b", "c", "d"]
    assert (result["scores"], result["ranks"]) == ([1 / 3, 1, None, 1], [3, 1, None, 1])
    assert pl.read_csv(out).select("name", "rank").rows()[:3] == [("a", 3), ("b", 1), ("c", None)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--cost"),
        (["--cost", "prise"], "Did you mean 'price'"),
        (["--cost", "price", "--weights", "prize=3"], "Did you mean 'price'"),
        (["--cost", "price", "--weights", "equal", "--entropy", "ye"], "no effect"),
    ],
)
def test_rank_refuses_to_guess(run, options, message):
    result = run("rank", "-", *options, stdin="name,fit,price\na,good,3\nb,bad,2\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_three_experts_grade_five_suppliers_in_a_workbook(run, public_data, examples):
    source = public_data / "fuzzy" / "fzTOPSIS_ratings.xlsx"
    result = run("rank", source, "--terms", examples / "terms.csv", "--json")
    record = json.loads(result.stdout)
    assert record["items"] == [f"Supp {letter}" for letter in "ABCDE"]
    assert (len(record["criteria"]), sorted(record["ranks"])) == (14, [1, 2, 3, 4, 5])
    assert "3 experts" in result.stderr


def test_assign_as_json_and_in_a_file(run, examples, model, tmp_path):
    out = tmp_path / "placed.csv"
    result = run("assign", model, examples / "new_suppliers.csv", "--json", "--out", out)
    record = json.loads(result.stdout)
    assert (record["items"], record["labels"]) == (["Spruce", "Teak", "Walnut"], [2, 1, 0])
    assert list(map(sum, record["memberships"])) == pytest.approx([1, 1, 1])
    assert pl.read_csv(out).select("supplier", "group", "far").row(2) == ("Walnut", "G1", True)


def test_assign_takes_one_row_without_experts(run, model):
    source = "price,supplier,flexibility,service,delivery,quality\n65,Yew,fair,bad,fair,fair\n"
    shown = run("assign", model, "-", stdin=source).stdout
    assert ["Yew", "G2"] in [line.split()[:2] for line in shown.splitlines()]


@pytest.mark.parametrize("option", ["--cost", "--truth", "--use", "--category"])
def test_assign_refuses_an_option_that_the_model_has_settled(run, examples, model, option):
    result = run("assign", model, examples / "new_suppliers.csv", option, "price")
    assert result.exit_code == 1
    assert option in result.stderr


def test_a_long_result_fits_one_screen(run, model):
    rows = "".join(f"s{i},good,good,fair,fair,{60 + i}\n" for i in range(500))
    source = "supplier,quality,delivery,service,flexibility,price (cost)\n" + rows
    for command in ["rank"], ["assign", model]:
        shown = run(*command, "-", stdin=source).stdout
        assert len(shown.splitlines()) < 30
        assert "--out" in shown


def test_names_stay_text(run, model):
    rows = "".join(f"{name},good,good,fair,fair,{90 + i}\n" for i, name in enumerate(ODD_NAMES))
    source = "supplier,quality,delivery,service,flexibility,price (cost)\n" + rows
    for command in ["rank"], ["assign", model]:
        shown = run(*command, "-", stdin=source).stdout
        assert all(name.replace("\x1b", r"\x1b") in shown for name in ODD_NAMES)


def test_a_tree_method_refuses_save(run, examples, tmp_path):
    options = "--method", "hierarchical", "--save", tmp_path / "model.json"
    result = run("cluster", examples / "cars.csv", *options)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no centers" in result.stderr
