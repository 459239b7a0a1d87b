import json
import unicodedata

TABLE = "name,price (cost),q,kind\na,$5,good,Gaming\nb,$9,bad,Gaming\nc,,fair,Office\n"
CHINESE = """供应商,质量,交货,价格
华东机械,很好,好,120
北方钢铁,差,一般,80
南海电子,好,很好,115
西部化工,很差,差,75
"""


def test_every_column_is_accounted_for(run):
    found = json.loads(run("inspect", "-", "--json", stdin=TABLE).stdout)
    keys = ("role", "kind", "unit", "range", "blanks", "direction", "remedy")
    assert [[column[key] for key in keys] for column in found["columns"]] == [
        ["names", "text", None, None, 0, None, None],
        ["criterion", "number", "$", [5, 9], 1, "cost", None],
        ["criterion", "if", None, ["bad", "good"], 0, "benefit", None],
        ["ignored", "text", None, None, 0, None, "--category kind"],
    ]


def test_inspect_and_cluster_say_how_to_bring_a_column_in(run):
    for command in (["inspect"], ["cluster", "--c", 2]):
        assert "--category kind" in run(*command, "-", stdin=TABLE).stdout


def test_options_repeat_and_notes_go_to_standard_error(run):
    result = run("inspect", "-", "--ignore", "q", "--ignore", 4, "--json", stdin=f"Title\n{TABLE}")
    assert [c["name"] for c in json.loads(result.stdout)["criteria"]] == ["price"]
    assert result.stderr == "Note: Passed over row 1 ('Title').\n"


def test_experts_and_their_disagreements_are_shown(run, examples):
    options = ("--terms", examples / "terms.csv", "--expert-weights", "3,1")
    shown = run("inspect", examples / "grades.csv", *options).stdout
    assert "Expert 1 75.0%, Expert 2 25.0%" in shown
    assert "Expert 1 C, Expert 2 A" in shown


def test_chinese_in_gbk_works_and_lines_up(run):
    raw = CHINESE.encode("gbk")
    result = run("inspect", "-", stdin=raw)
    assert "gb18030" in result.stderr.lower()
    assert "很差 to 很好" in result.stdout
    rows = [
        line
        for line in result.stdout.splitlines()
        if line.endswith("  criterion") and line[0].isdigit()
    ]
    widths = {len(row) + sum(unicodedata.east_asian_width(x) == "W" for x in row) for row in rows}
    assert (len(rows), len(widths)) == (3, 1)
    groups = json.loads(run("cluster", "-", "--c", 2, "--json", stdin=raw).stdout)["groups"]
    assert {"华东机械", "南海电子"} in [set(group["members"]) for group in groups]


def test_names_are_plain_text(run):
    shown = run("inspect", "-", stdin="name,[red]x\n[b]a,1\n\x1b[2Jb,2\n").stdout
    assert "[b]a, \\x1b[2Jb" in shown
    assert "[red]x" in shown
