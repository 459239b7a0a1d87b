import pytest

R = "id,a,b\na,0.2,0.8\nb,0.6,0.5\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(R)
    (tmp_path / "s.csv").write_text("id,b,a\nb,1,0\na,0.5,0.25\n")
    (tmp_path / "p.csv").write_text("(0.5,0.2),(0.5,0.4)\n(0,1),(0.1,0.1)\n")


@pytest.mark.parametrize(
    ("arguments", "a", "b"),
    [
        ("union r.csv s.csv", "0.25,0.8", "0.6,1"),
        ("intersection r.csv s.csv", "0.2,0.5", "0,0.5"),
        ("intersection r.csv s.csv --norm product", "0.05,0.4", "0,0.5"),
        ("complement r.csv", "0.8,0.2", "0.4,0.5"),
        ("transpose r.csv", "0.2,0.6", "0.8,0.5"),
        ("compose r.csv r.csv --threads 1", "0.6,0.5", "0.5,0.6"),
        ("power r.csv", "0.6,0.5", "0.5,0.6"),
        ("power r.csv --norm product", "0.48,0.4", "0.3,0.48"),
        ("power r.csv --k 0", "1,0", "0,1"),
        ("closure r.csv", "0.6,0.8", "0.6,0.6"),
        ("cut r.csv --alpha 0.6", "0,1", "1,0"),
        ("cut r.csv --alpha 0.6 --strong", "0,1", "0,0"),
    ],
)
def test_each_operation(run, arguments, a, b):
    result = run("matrix", *arguments.split())
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == f"id,a,b\na,{a}\nb,{b}\n"


def test_output_is_input(run, examples):
    folder = examples / "matrices"
    transposed = run("matrix", "transpose", folder / "diagnoses.csv").stdout
    lines = run("matrix", "compose", folder / "patients.csv", "-", stdin=transposed).stdout
    assert lines.startswith("id,viral_fever,malaria,")
    assert '\nAl,"(0.4, 0.1)","(0.7, 0.1)",' in lines


def test_an_if_cut_takes_two_levels(run):
    assert run("matrix", "cut", "p.csv", "--alpha", 0.5, "--beta", 0.3).stdout == "1,0\n0,0\n"


def test_plain_grades_meet_if_numbers_with_a_note(run):
    result = run("matrix", "union", "p.csv", "s.csv")
    assert result.stdout == 'id,b,a\nb,"(1, 0)","(0.5, 0.4)"\na,"(0.5, 0.5)","(0.25, 0.1)"\n'
    assert "(x, 1 - x)" in result.stderr


def test_out_is_written_only_on_success_and_never_over_an_input(run, tmp_path):
    assert run("matrix", "power", "r.csv", "--k", 1, "--out", "out.csv").stdout == ""
    assert run("matrix", "closure", "-", "--out", "out.csv", stdin="0,1\n").exit_code == 1
    assert "it is an input" in run("matrix", "complement", "r.csv", "--out", "r.csv").stderr
    assert (tmp_path / "out.csv").read_text() == (tmp_path / "r.csv").read_text() == R


@pytest.mark.parametrize(
    ("arguments", "stdin", "code", "message"),
    [
        ("union r.csv -", "id,a,c\na,0,0\nb,0,0", 1, "only the second has 'c'"),
        ("compose r.csv -", "0.5", 1, "Cannot compose 2 x 2 with 1 x 1"),
        ("closure -", "x,y\n0,7\n0,0", 1, "standard input, column 'y': row 2 has '7'"),
        ("closure missing.csv", None, 1, "no file missing.csv"),
        ("closure r.csv --out r.xlsx", None, 1, "must end in .csv"),
        ("union r.csv", None, 2, "SECOND"),
        ("union - -", R, 2, "Only one"),
        ("closure r.csv --alpha 0.5", None, 2, "--alpha"),
        ("cut r.csv", None, 2, "--alpha"),
        ("cut r.csv --alpha 0.5 --beta 0.5", None, 2, "needs an IF matrix"),
    ],
)
def test_mistakes(run, arguments, stdin, code, message):
    result = run("matrix", *arguments.split(), stdin=stdin)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr
