"""A reading is obeyed, fits the next version of its sheet, and asks about what it cannot place."""

import io
import json
import random
from pathlib import Path

import attrs
import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.report.page.provenance import calls
from tests.reading.arrangements import random_sheet, rightly_read, word, written
from tests.tables import cells, read, workbook

ROOT = Path(__file__).parents[2]
NO_TABLES = {"block_per_item_ru", "header_one_name_short", "committee", "committee_agreed"}
FILES = [
    path
    for folder in ("awards", "numbers", "ranking", "sheets", "tables", "../../examples")
    for path in sorted((ROOT / "tests" / "cases" / folder).iterdir())
    if path.suffix in (".csv", ".xlsx", ".txt", ".arff") and path.stem not in NO_TABLES
]
CARD = "Criterion,Weight,Acme,Brin / Fit,3,4,2 / Speed,1,3,5 / Care,2,5,4"


def meaning(table):
    """All that later steps take from a table. A saved scale is no longer a proposed one."""
    criteria = [(attrs.evolve(c, value_scale=None), str(c.value_scale)) for c in table.criteria]
    experts = table.panel and (table.panel.experts, table.panel.weights.tolist())
    described = table.descriptions.to_dict(as_series=False)
    return table.items, cells(table), criteria, table.weights_rows, experts, described


def doubt_of(text, **options):
    with pytest.raises(ic.InputError) as stop:
        read(text, **options)
    return stop.value.doubts[0]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_stored_reading_gives_the_same_table_without_a_question(path):
    book = ic.open_book(path)
    table = ic.read_table(book, assume=True)
    reading = ic.Reading.from_dict(json.loads(json.dumps(table.reading.to_dict())))
    # Leaving an item out is a decision about one file, and so is no part of the reading.
    again = ic.read_table(book, reading=reading, exclude=table.options.exclude)
    assert meaning(again) == meaning(table)
    assert again.reading == reading == table.reading
    assert [doubt for doubt in again.doubts if not doubt.topic] == []


@pytest.mark.parametrize("seed", range(20))
def test_a_reading_fits_its_sheet_with_other_items(seed):
    decision, how, raw = random_sheet(seed)
    reading = rightly_read(ic.open_book(io.BytesIO(raw)), decision, 3)[0].reading
    rng = random.Random(f"next {seed}")
    for count in 2, len(decision.items) + 2:
        marks = np.array([rng.choices(column, k=count) for column in decision.marks.T]).T
        later = decision._replace(items=[word(rng) for _ in range(count)], marks=marks)
        # A new item may by chance look like a line of extremes, and then it is asked about.
        book = ic.open_book(io.BytesIO(written(later, how, seed)))
        assert rightly_read(book, later, 1, {"reading": reading}), how


def test_a_long_table_and_a_form_may_have_other_items_and_experts():
    long = "expert,item,criterion,score / " + " / ".join(
        f"{who},{item},{criterion},{3 + (who == 'Ann')}"
        for who in ("Ann", "Bob")
        for item in ("Acme", "Brin")
        for criterion in ("Fit", "Care")
    )
    later = read(f"{long} / Cy,Cora,Fit,1 / Cy,Cora,Care,2", reading=read(long).reading)
    assert cells(later) == {"Fit": [3.5, 3.5, 1], "Care": [3.5, 3.5, 2]}

    def form(items, *responses):
        headers = [f"{name} [{item}]" for name in ("Quality", "Delivery") for item in items]
        rows = (f"2026-03-0{day},{marks}" for day, marks in enumerate(responses, 1))
        return " / ".join([",".join(["Timestamp", *headers]), *rows])

    reading = read(form(["Acme", "Brin"], "1,2,3,4", "2,2,5,4")).reading
    table = read(form("XYZ", "1,2,3,4,5,1"), reading=reading)
    assert table.items == ("X", "Y", "Z")
    assert cells(table) == {"Quality": [1, 2, 3], "Delivery": [4, 5, 1]}


def test_a_new_title_moves_the_table_down():
    table = read(f"Second quarter /  / {CARD}", reading=read(CARD).reading)
    assert meaning(table) == meaning(read(CARD))


@pytest.mark.parametrize(
    ("later", "named", "answer", "items", "criteria"),
    [
        (f"{CARD} / Risk,1,2,2", "'Risk'", "A criterion", "Acme Brin", "Fit Speed Care Risk"),
        (CARD.replace(" / Speed,1,3,5", ""), "'Speed'", "Do without", "Acme Brin", "Fit Care"),
        (CARD.replace("Weight", "Wt"), "'Weight'", "'Wt'", "Acme Brin", "Fit Speed Care"),
        (
            "Criterion,Acme,Brin / Fit,4,2 / Speed,3,5 / Care,5,4",
            *("'Weight'", "Do without", "Acme Brin", "Fit Speed Care"),
        ),
        (
            "Criterion,Weight,Acme,Brin,Mean / Fit,3,4,2,3 / Speed,1,3,5,4 / Care,2,5,4,4.5",
            *("'Mean'", "worked out", "Acme Brin", "Fit Speed Care"),
        ),
    ],
    ids=["new criterion", "lost criterion", "renamed weights", "lost weights", "new mean"],
)
def test_what_a_reading_cannot_place_is_a_doubt(later, named, answer, items, criteria):
    reading = read(CARD).reading
    doubt = doubt_of(later, reading=reading)
    assert named in doubt.question
    choice = next(each for each in doubt.choices if answer in each.label)
    table = read(later, reading=reading, **choice.keywords)
    assert (" ".join(table.items), " ".join(cells(table))) == (items, criteria)
    assert meaning(read(later, reading=table.reading)) == meaning(table)


def test_a_new_sheet_may_be_another_experts():
    marks = [["item", "fit", "care"], ["Acme", 4, 2], ["Brin", 3, 5]]
    reading = read(workbook({"Ann": marks, "Bob": marks}), expert="sheets").reading
    later = workbook({"Ann": marks, "Bob": marks, "Cy": marks})
    choice = doubt_of(later, reading=reading).choices[0]
    assert read(later, reading=reading, **choice.keywords).panel.experts == ("Ann", "Bob", "Cy")


def test_an_item_just_past_a_fixed_area_is_a_doubt():
    reading = ic.Reading(blocks=[ic.Block(area="A1:C3", rows={"row 1": "criteria"})])
    table = read("item,x,y / a,1,2 / b,2,3 / c,5,5 / d,1,1", reading=reading)
    outside, inside = table.doubts[0].choices
    assert (table.items, table.answered(outside).items) == (("a", "b"), ("a", "b"))
    assert table.answered(inside).items == ("a", "b", "c", "d")


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ({"row 3": "ignored"}, "left out row 3 ('b')"),
        ({"bb": "ignored"}, "leaves out 'bb', but no line has that label"),
        ({"(empty)": "end"}, "ends above row 6"),
    ],
)
def test_no_item_is_dropped_or_kept_by_mistake_without_a_note(rows, note):
    reading = ic.Reading(blocks=[ic.Block(rows={"row 1": "criteria", **rows})])
    table = read("item,x,y / a,1,2 / b,2,7 / c,5,4 /  / d,1,1", reading=reading)
    assert note in " ".join(table.notes)


def test_a_reports_script_reads_the_table_as_it_was_answered(cases, monkeypatch):
    monkeypatch.chdir(cases / "sheets")
    table = ic.read_table("weight_headed_points.csv", role="Points=weights", cost="none")
    *lines, last = calls(ranking := ic.rank(table))
    exec("\n".join(lines), scope := {})
    assert meaning(scope["table"]) == meaning(table)
    assert eval(last.rpartition(" = ")[2], scope).scores.tolist() == ranking.scores.tolist()


def test_a_reading_serves_a_frame():
    frame = pl.DataFrame({"code": [7, 8, 9], "disk": ["1TB SSD", "512GB SSD", "2TB HDD"]})
    table = ic.DecisionTable.from_frame(frame, id="code", number="disk")
    assert meaning(ic.DecisionTable.from_frame(frame, reading=table.reading)) == meaning(table)
