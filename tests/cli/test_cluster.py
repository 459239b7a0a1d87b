"""`ifsclust cluster`, as a user runs it."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

COMMAND = [sys.executable, "-c", "from ifsclust_cli.main import main; main()"]


@pytest.fixture
def cars(examples):
    return examples / "cars.csv"


@pytest.fixture
def write(tmp_path):
    def to_file(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return to_file


def test_the_default_output_answers_on_one_screen(run, cars):
    result = run("cluster", cars, "--c", 3)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "y1, y2, y3" in result.stdout
    assert "comfort 20.0%" in result.stdout
    assert len(result.stdout.splitlines()) <= 30


def test_json_holds_the_fixed_keys(run, cars):
    answer = json.loads(run("cluster", cars, "--c", 3, "--json").stdout)
    assert (answer["method"], answer["c"], answer["m"]) == ("ifs-fcm", 3, 2)
    assert answer["converged"] is True
    assert answer["iterations"] >= 1
    assert answer["objective"] == pytest.approx(0.0255706, abs=1e-7)
    assert answer["items"] == ["y1", "y2", "y3", "y4", "y5"]
    assert answer["labels"] == [0, 0, 0, 1, 2]
    assert answer["memberships"][0] == pytest.approx([0.5936, 0.2526, 0.1539], abs=1e-4)
    assert answer["groups"][1]["members"] == ["y4"]
    assert answer["groups"][1]["center"]["price"] == pytest.approx([0.9, 0], abs=0.05)
    assert answer["criteria"][0].items() >= {"name": "fuel", "kind": "if"}.items()
    assert answer["validity"]["clear_groups"] is None
    assert answer["ignored"] == answer["warnings"] == []


def test_an_item_with_no_known_cell_is_null_and_named(run, write):
    path = write("name,x,y\na,0,0\nb,1,1\nlost,?,?\nc,10,10\nd,11,11\n")
    answer = json.loads(run("cluster", path, "--c", 2, "--json").stdout)
    assert answer["labels"] == [0, 0, None, 1, 1]
    assert answer["memberships"][2] is None
    assert "lost" in answer["warnings"][0]


def test_left_out_columns_are_named_with_the_option_that_brings_them_in(run, write):
    path = write("name,x,color\na,0,red\nb,1,red\nc,10,blue\nd,11,blue\n")
    output = run("cluster", path, "--c", 2).stdout
    assert "--category" in output.split("Left out")[1]
    assert "mostly red" in output


def test_explain_prints_captioned_tables(run, cars):
    output = run("cluster", cars, "--c", 3, "--explain").stdout
    for expected in ("Cells as read", "0.1468", "First centers", "Distances", "0.5936"):
        assert expected in output


def test_out_adds_groups_to_the_original_columns(run, cars, tmp_path):
    assert run("cluster", cars, "--c", 3, "--out", tmp_path / "out.csv").exit_code == 0
    out = pl.read_csv(tmp_path / "out.csv")
    assert out[:, :7].equals(pl.read_csv(cars))
    assert out["group"].to_list() == ["G1", "G1", "G1", "G2", "G3"]
    assert out["G1"][0] == pytest.approx(0.5936, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--c", 0], "c must be a whole number from 1 to 5"),
        (["--c", "many"], "c must be a whole number"),
        (["--c", 3, "--m", 0.8], "m must be a number from 1"),
        (["--c", 3, "--m", "nan"], "m must be a number from 1"),
        (["--c", 3, "--method", "kmeans", "--m", 2], "--m has no effect"),
        (["--c", 3, "--ignore", "prise"], "price"),
        (["--c", 2, "--init", "y1,y9"], "no item 'y9'"),
    ],
)
def test_bad_input_exits_1_and_writes_nothing(run, cars, tmp_path, arguments, message):
    result = run("cluster", cars, *arguments, "--out", tmp_path / "out.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_bad_usage_exits_2(run, cars):
    assert run("cluster", cars, "--groups", 3).exit_code == 2


@pytest.mark.parametrize(
    ("option", "name"),
    [("--out", "a.csv"), ("--report", "a.html"), ("--plot", "a.png"), ("--save", "a.json")],
)
def test_an_unwritable_path_fails_before_the_table_is_read(run, write, tmp_path, option, name):
    result = run("cluster", write(""), option, tmp_path / "absent" / name)
    assert result.exit_code == 1
    assert "there is no folder" in result.stderr


def test_the_input_is_never_overwritten(run, cars, write, tmp_path):
    path = write(cars.read_text())
    (tmp_path / "link.csv").symlink_to(path)
    for target in (path, tmp_path / "link.csv"):
        assert run("cluster", path, "--c", 3, "--out", target).exit_code == 1
    assert path.read_text() == cars.read_text()


@pytest.mark.parametrize("extra", [[], ["--explain"]])
def test_names_stay_text_in_the_terminal(run, write, extra):
    path = write("name,[b]x\n=1+1,0\n<b>x</b>,1\n[red]x,2\n$5 & $6,10\n\x1b[2Jx:smile:,11\n")
    output = run("cluster", path, "--c", 2, *extra).stdout
    for name in ("=1+1", "<b>x</b>", "[red]x", "$5 & $6", r"\x1b[2Jx:smile:", "[b]x"):
        assert name in output


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_a_full_disk_gives_no_traceback(cars):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "weights", cars], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode != 0
    assert b"Error: [Errno 28]" in done.stderr
    assert b"Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="there a kill cannot be caught")
def test_a_kill_leaves_no_draft(cars, tmp_path):
    script = (
        "import signal, polars; from ifsclust_cli.__main__ import run; "
        "polars.DataFrame.write_parquet = lambda *_, **__: signal.raise_signal(signal.SIGTERM); "
        "run()"
    )
    out = tmp_path / "out"
    out.mkdir()
    line = [sys.executable, "-c", script, "cluster", cars, "--out", out / "groups.parquet"]
    assert subprocess.run(line, capture_output=True).returncode == 130
    assert list(out.iterdir()) == []


def test_a_closed_pipe_gives_no_traceback(cars):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "cluster", cars, "--explain"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_wisconsin_with_its_blanks_scores_95_percent(run, public_data):
    path = public_data / "medical/bcw_with_header.csv"
    answer = json.loads(run("cluster", path, "--c", 2, "--truth", "class", "--json").stdout)
    assert len(answer["items"]) == 699
    assert answer["truth"]["accuracy"] >= 0.95


def test_skewed_ratios_fill_eleven_groups(run, public_data):
    path = public_data / "labelled/corporate_rating.csv"
    sizes = Counter(json.loads(run("cluster", path, "--c", 11, "--json").stdout)["labels"])
    assert len(sizes) == 11
    assert max(sizes.values()) <= 0.4 * sizes.total()
