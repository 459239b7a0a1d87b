"""Random tables read back equal in every form, and mangled ones never crash the reader."""

import contextlib
import csv
import gzip
import io
from typing import NamedTuple

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsclust as ic
from tests.tables import cells, read, workbook

# From Boran, Genç, Kurt and Akay (2009).
WORDS = {"very good": (0.8, 0.1), "good": (0.7, 0.2), "fair": (0.5, 0.4), "bad": (0.25, 0.6)}
NAMES = ["Alder", "007", "NA", "Smith, J.", 'the "big" one', "Crème", "北京", "=1+1", "a;b"]
PAIRS = ["({},{})", "<{}, {}>", "[{} {}]", "{}/{}", "({}; {})", "（{}，{}）", "〈{},{}〉"]
NUMBERS = ["{:.2f}", "{:,.2f}", "{:.2f}%", "USD {:.2f}", "{:.2f}kg", "{:,.2f} €"]
BLANKS = ["", "?", "-", "NA", "N/A", "NaN", "null", "#N/A", "not available"]
ANSWERS = [("no", "yes"), ("FALSE", "TRUE"), ("F", "T"), ("N", "Y")]
GRADES = st.tuples(st.integers(0, 50), st.integers(0, 50)).map(lambda p: (p[0] / 100, p[1] / 100))
OTHER_MARKS = str.maketrans(".,", ",.")


class Typed(NamedTuple):
    rows: list[list[str]]
    names: tuple[str, ...]
    cells: dict[str, list]


def column(draw, name, height, commas):
    """The values of a random criterion, its headers, and each row's cells as they are typed."""

    def some(values):
        return draw(st.lists(values, min_size=height, max_size=height))

    def decimal(text):
        return text.translate(OTHER_MARKS) if commas else text

    kind = draw(st.sampled_from(["cells", "pair", "words", "number", "yes/no"]))
    if kind == "pair":
        values = some(GRADES)
        ends = draw(st.sampled_from([("_mu", "_nu"), (" μ", " ν"), ("", "_non"), (".MU", ".NU")]))
        return values, [name + e for e in ends], [[decimal(str(x)) for x in v] for v in values]
    if kind == "cells":
        values, form = some(GRADES), "({}; {})" if commas else draw(st.sampled_from(PAIRS))
        typed = [form.format(*(decimal(str(x)) for x in value)) for value in values]
    elif kind == "words":
        words = some(st.sampled_from(list(WORDS)))
        values = [WORDS[word] for word in words]
        typed = list(map(draw(st.sampled_from([str.lower, str.upper, str.title])), words))
    elif kind == "number":
        values = some(st.integers(-(10**8), 10**8).map(lambda cents: cents / 100))
        typed = list(map(decimal, map(draw(st.sampled_from(NUMBERS)).format, values)))
    else:
        values, answers = some(st.integers(0, 1)), draw(st.sampled_from(ANSWERS))
        typed = [answers[value] for value in values]
    return values, [name], [[cell] for cell in typed]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=7, unique=True))
    rows, expected, commas = [["name"], *([name] for name in names)], {}, draw(st.booleans())
    for name in ["price", "speed", "look", "size"][: draw(st.integers(1, 4))]:
        expected[name], headers, typed = column(draw, name, len(names), commas)
        if (blank := draw(st.integers(0, 2 * len(names)))) < len(names):
            expected[name][blank] = None
            typed[blank] = [draw(st.sampled_from(BLANKS))] * len(headers)
        for row, more in zip(rows, [headers, *typed], strict=True):
            row += more
    return Typed(rows, tuple(names), expected)


def as_text(rows, separator=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return text.getvalue()


@st.composite
def files(draw, rows):
    form = draw(st.sampled_from(["text", "text", "text", "gzip", "workbook", "parquet"]))
    if form == "parquet":
        raw = io.BytesIO()
        pl.DataFrame(rows[1:], schema=rows[0], orient="row").write_parquet(raw)
        return raw.getvalue()
    above = draw(st.sampled_from([[], [[]], [["Offers in May"]], [["Offers in May"], []]]))
    gap, margin = draw(st.sampled_from([[], [[]]])), draw(st.sampled_from([[], [""]]))
    rows = [*above, *(margin + row + margin for row in [*rows[:2], *gap, *rows[2:]])]
    if form == "workbook":
        return workbook({"Offers": rows})
    text = as_text(
        rows,
        draw(st.sampled_from(",;\t")),
        draw(st.sampled_from(["\n", "\r\n", "\r"])),
        draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    raw = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    return gzip.compress(raw) if form == "gzip" else raw


@settings(max_examples=100)
@given(tables(), st.data())
def test_a_table_reads_back_equal(typed, data):
    table = read(data.draw(files(typed.rows)))
    assert (table.items, cells(table)) == (typed.names, typed.cells)


DEBRIS = [
    *(*',;\t"\n\r ()<>/.-%$#|\0', "\n\n", "", "1e999", "nan", "Total", "expert", "mu", "nu"),
    *("(cost)", "^a$", "*", "0,5", "\nTotal,1,2", "\n,max,min\n", "\nname,price\n", "\n---\n"),
]


@settings(max_examples=120)
@given(tables(), st.sampled_from(",;\t "), st.data())
def test_mangled_text_gives_a_table_or_an_input_error(typed, separator, data):
    text = as_text(typed.rows, separator)
    for _ in range(data.draw(st.integers(1, 6))):
        start = data.draw(st.integers(0, len(text)))
        stop = start + data.draw(st.sampled_from([0, 0, 1, 3, 20]))
        text = text[:start] + data.draw(st.sampled_from(DEBRIS)) + text[stop:]
    with contextlib.suppress(ic.InputError):
        assert len(read(text.encode()))


CELLS = [
    *("", "", "", "1", "2", "3", "0.5", "a", "b", "good", "VG", "yes", "(0.1,0.2)", "?", "---"),
    *("name", "id", "expert", "expert weight", "mu", "nu", "min", "max", "Total", "Weight", "#"),
]


@settings(max_examples=120)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=6), max_size=8))
def test_any_grid_gives_a_table_or_an_input_error(rows):
    with contextlib.suppress(ic.InputError):
        assert len(read(as_text(rows).encode()))


@given(tables(), st.data())
def test_damaged_bytes_give_a_table_or_an_input_error(typed, data):
    raw = bytearray(data.draw(files(typed.rows)))
    start = data.draw(st.integers(0, len(raw)))
    raw[start : start + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    with contextlib.suppress(ic.InputError):
        assert len(read(bytes(raw)))
