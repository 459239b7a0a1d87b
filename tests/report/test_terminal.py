"""Findings in a terminal: they fit its width, line up, and lose no text."""

import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.terminal import Terminal

TEXTS = st.text("ab 供应-", max_size=60)


def cells_taken(line):
    return len(line) + sum(unicodedata.east_asian_width(letter) == "W" for letter in line)


def test_the_layout_of_headings_tables_and_labels():
    findings = [
        heading("Bids"),
        tabled(Table([["Item", "供应", "Oak"], ["Score", "9.5", "10.0"]], "lr"), "A note."),
        Finding("answer", "Why", ["one two three four", "--cost five"], total=4),
        Finding("check", "Empty"),
        Finding("warning", "Warning", ["\x1b[2J"]),
    ]
    assert Terminal(28, rule="-").text(findings).splitlines() == [
        "Bids",
        "Item  Score",
        "-----------",
        "供应    9.5",
        "Oak    10.0",
        "A note.",
        "",
        "Why           one two three",
        "              four",
        "              --cost five",
        "              and 2 more",
        "Warning       \\x1b[2J",
    ]


def test_a_wide_table_continues_below_with_its_keys():
    columns = [["Item", "Oak"], *([f"column {j}", str(j)] for j in range(3))]
    lines = Terminal(24).text([tabled(Table(columns, "lr", keys=1))]).splitlines()
    assert [line.split() for line in lines if line.startswith("Oak")] == [
        ["Oak", "0", "1"],
        ["Oak", "2"],
    ]


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), st.integers(24, 60))
def test_wrapped_text_fits_and_keeps_every_letter(rows, width):
    table = Table.of_rows(["x", "y"], rows)
    lines = [text for row in rows for text in row]
    for finding in (tabled(table), Finding("answer", "z", lines)):
        shown = Terminal(width).text([finding])
        assert max(map(cells_taken, shown.splitlines())) <= width
        assert [shown.count(x) for x in "ab供应-"] == ["".join(lines).count(x) for x in "ab供应-"]
