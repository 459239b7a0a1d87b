"""Free text and contact data reach the page and the workbook's answer only when asked for."""

import re

import openpyxl
import polars as pl
import pytest

import ifsclust as ic

PRIVATE = re.compile(r"555-01\d\d|secret remark|example\.com")


def written(folder):
    book = openpyxl.load_workbook(folder / "o.xlsx")
    sheets = [list(sheet.values) for sheet in book if sheet.title != "items"]
    return (folder / "o.html").read_text("utf-8"), str(sheets)


@pytest.mark.parametrize("command", [["rank"], ["cluster", "--c", 2]])
def test_a_forms_contact_data_goes_in_only_with_show(run, cases, tmp_path, command):
    command = [*command, cases / "form_private.csv", "--cost", "none", "--use", "Quality,Delivery"]
    command += [f"--report={tmp_path / 'o.html'}", "--out", tmp_path / "o.xlsx"]
    assert run(*command).exit_code == 0
    for text in written(tmp_path):
        assert PRIVATE.findall(text) == []
        assert str(tmp_path) not in text
        assert str(cases) not in text
    run(*command, "--show", "phone")
    for text in written(tmp_path):
        assert set(PRIVATE.findall(text)) == {f"555-01{k:02}" for k in range(30)}
    assert "'Phone'" in run(*command, "--show", "Phon").stderr


@pytest.mark.parametrize(
    ("header", "cells", "shown"),
    [
        ("c", ["Acme"] * 6 + ["Zenith"] * 5 + ["Land Rover"], True),
        ("c", ["Zenith"] * 11 + ["Acme"], True),
        ("c", [f"Zenith {letter}" for letter in "ABCDEFGHIJKL"], False),
        ("c", ["Zenith 555-0100"] * 6 + ["Zenith 555-0199"] * 6, False),
        ("c", ["Zenith"] * 6 + ["Acme"] * 5 + ["jo@example.com"], False),
        ("c", ["12 Zenith Street"] * 6 + ["3 High Street"] * 6, False),
        ("c", ["Fine"] * 6 + ["Nothing"] * 5 + ["Zenith lied"], False),
        ("c", ["Zenith was late again"] * 6 + ["Fine"] * 6, False),
        ("Account manager", ["Jo Zenith"] * 6 + ["Al Smith"] * 6, False),
    ],
)
def test_the_cells_decide_what_describes_an_item(tmp_path, header, cells, shown):
    """The items have no names, so the text would also be a hint, and a group's usual label."""
    x = [11.5 + k % 6 + 50 * (k // 6) for k in range(12)]
    frame = pl.DataFrame({"id": range(1, 13), "x": x, header: cells})
    grouping = ic.cluster(ic.DecisionTable.from_frame(frame, id="id", use="x", cost="none"), 2)
    for show, expected in (((), shown), (header, True)):
        ic.write_table(grouping, tmp_path / "o.xlsx", show=show)
        ic.write_report(ic.rank(grouping.table), tmp_path / "o.html", show=show)
        assert ["Zenith" in text for text in written(tmp_path)] == [expected] * 2
