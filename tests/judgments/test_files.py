"""Judgments as people type them in files."""

import io
from datetime import date

import numpy as np
import pytest
import xlsxwriter

from ifsclust import InputError, read_table
from ifsclust.reading.formats import open_book
from ifsclust.reading.judgments import compared_items, judgments_in, read_judgments

FULL = ",a,b,c\na,1,2,4\nb,1/2,1,2\nc,1/4,1/2,1\n"
FLAT = ",a,b,c\na,1,1,1\nb,1,1,1\nc,1,1,1\n"
SEVENTHS = {"a": 4 / 7, "b": 2 / 7, "c": 1 / 7}


def read(text):
    return read_judgments(io.StringIO(text))


def by_name(weights):
    return dict(zip(weights.names, weights, strict=True))


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "d-mmm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for r, row in enumerate(rows.splitlines() if isinstance(rows, str) else rows):
                sheet.write_row(r, 0, row.split(",") if isinstance(row, str) else row)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    "text",
    [
        FULL,
        ",a,b,c\na,1,2,4\nb,,1,2\nc,,,1",
        ",a,b,c\na,,,\nb,0.5,,\nc,0.25,0.5,",
        ",b,c\na,2,4\nb,,2",
        ",a,b\nb,1/2,\nc,1/4,1/2",
        ",a,b,c\na,-,2,?\nb,,-,2\nc,,,-",
        ",a,b,c\nC,¼,1:2,1\nA,1,2,4\nB,=1/2,1,2",
        "x;a;b;c\na;1;2;4\nb;0,5;1;2\nc;0,25;0,5;1",
        "a,b,c\n1,2,4\n0.5,1,2\n0.25,0.5,1",
        ",a,b,c\nFirst,1,2,4\nSecond,0.5,1,2\nThird,0.25,0.5,1",
        "Our weights,,,,\n\n,a,b,c,Weight\na,1,2,4,.571\nb,.5,1,2,.286\nc,.25,.5,1"
        ",.143\nSum,1.75,3.5,7,1",
        ",a,b,c,Total\na,1,2,4,7\nb,.5,1,2,3.5\nc,.25,.5,1,1.75\nTotal,1.75,3.5,7,12.25",
        FULL + "\nNormalized,a,b,c\na,.571,.571,.571\nb,.286,.286,.286\nc,.143,.143,.143",
        ",a,b,c\na,1,2,4\nb,2-Jan,1,2\nc,4-Jan,2-Jan,1",
        ",a,b,c\na,1,2,4\nb,01-Feb,1,2\nc,01-Apr,01-Feb,1",
        ",a,b,c\na,0.5,0.666667,0.8\nb,,0.5,0.666667\nc,,,0.5",
        ',a,b,c\na,"(0.5,0.5)",,"<0.7, 0.1>"\nb,,"(0.5,0.5)","(0.666667,0.333333,0)"'
        '\nc,,,"(0.5,0.5)"',
        ",a,b,c\nan,1,2,4\nb,,1,2\nc,,,1",
        ",a,b,c\nBest to others,1,2,4\nOthers to worst,4,2,1",
        "Criterion,Best-to-Others,Others-to-Worst\na,1,4\nb,2,2\nc,4,1",
        ",a,b,c\nFirst,1,2,4\nSecond,,1,2\nThird,,,1",
        ",a,b,c\nBest,1,2,4\nWorst,4,2,1",
        "Best to Others,a,b,c\na,1,2,4\n\nOthers to the Worst,c\na,4\nb,2\nc,1",
        ",a,b,c\nBO,1,2,4\n\n,c,a,b\nOW,1,4,2",
    ],
)
def test_every_way_to_type_one_judgment_gives_its_weights(text):
    assert by_name(read(text).weights()) == pytest.approx(SEVENTHS, abs=1e-6)


@pytest.mark.parametrize("half", [date(2026, 1, 2), date(2026, 2, 1)])
def test_a_fraction_that_a_workbook_made_a_date_is_read_and_noted(half):
    judged = read_judgments(workbook(S=[["", "a", "b"], ["a", 1, ""], ["b", half, 1]]))
    assert judged.weights().values == pytest.approx([2 / 3, 1 / 3])
    assert "S!B3 as 1/2" in judged.notes[0]


@pytest.mark.parametrize(
    "source",
    [
        f"Ann\n{FULL}\nBob\n{FLAT}",
        f"Ann{FULL}Bob{FLAT}",
        f"Our tender\nMember,Ann\n{FULL}\nMember: Bob\n{FLAT}",
        "Member,,a,b,c\nAnn,a,1,2,4\n,b,,1,2\n,c,,,1\nBob,a,1,1,1\nBob,b,,1,1\nBob,c,,,1",
        "Ann,a,b,c,,Bob,a,b,c\na,1,2,4,,a,1,1,1\nb,,1,2,,b,,1,1\nc,,,1,,c,,,1",
        workbook(Ann=FULL, Bob=FLAT),
    ],
)
def test_several_members(source):
    judged = read(source) if isinstance(source, str) else read_judgments(source)
    assert by_name(judged.by_member["Ann"]) == pytest.approx(SEVENTHS)
    assert judged.by_member["Bob"].values == pytest.approx([1 / 3] * 3)
    assert judged.weights().values == pytest.approx(np.array([2, 2**0.5, 1]) / (3 + 2**0.5))


def test_each_members_hierarchy():
    inner = "Within A\n,x,y\nx,1,{}\ny,,1\n\n"
    judged = read(f"Ann\n{FULL}\n{inner.format(3)}Bob\n{FLAT}\n{inner.format(1)}")
    assert judged.categories == {"x": "a", "y": "a", "b": "", "c": ""}
    assert judged.by_member["Ann"].values == pytest.approx(np.array([3, 1, 2, 1]) / 7)
    assert judged.by_member["Bob"].values == pytest.approx(np.array([1, 1, 2, 2]) / 6)


@pytest.mark.parametrize(
    "text",
    [
        "Member,a,b,c\nAnn,1,2,3\nBob,2,1,3",
        "Criterion,Ann,Bob\na,1,2\nb,2,1\nc,3,3",
        "Member,Order\nAnn,a > b > c\nBob,B>A>C",
        "Member,1st,2nd,3rd\nAnn,a,b,c\nBob,b,a,c",
    ],
)
def test_an_order_for_each_member(text):
    judged = read(text)
    assert by_name(judged.weights()) == pytest.approx({"a": 4 / 9, "b": 4 / 9, "c": 1 / 9})
    assert (judged.members, judged.agreement()) == (("Ann", "Bob"), pytest.approx(0.75))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FULL.replace("b,1/2", "b,2"), r"a against b \(C2\) is 2, but b against a \(B3\) is 2\."),
        (FULL.replace("2,4", "2,0"), r"a against c \(D2\) is 0\. A ratio must be above 0"),
        (FULL.replace("2,4", "2,4x"), "D2: '4x' is no comparison"),
        (FULL + FULL.replace("a,1,", "a,one,"), "B6: 'one' is no comparison"),
        (FULL.replace("a,1,", "a,0,"), r"a against a \(B2\) is 0"),
        (FULL.replace("1/4", "46026"), "B4: '46026' is no comparison"),
        (FULL.replace("1/4", "2-Mar"), "fractions into dates, in B4"),
        (FULL.replace("c,1/4,1/2,1", "c,1/4,1/2,2"), r"c against c \(D4\) is 2\. It must be 1"),
        (",a,b,c\na,1,2,\nb,,1,\nc,,,1", r"connects \(a, b\) and \(c\).* a against c \(D2\)"),
        (",a,b,c\na,1,2,4\nb,,1,2\ncc,,,1", r"'c' \(D1\) has no row"),
        (',a,b\na,"(.5,.5)","(.6,.2)"\nb,"(.6,.2)","(.5,.5)"', r"\(C2\).*\(B3\).*swap"),
        (',a,b\na,"(.5,.5)","(.8,.4)"\nb,,"(.5,.5)"', r"\(C2\) is <0.8, 0.4>"),
        (',a,b\na,"(.5,.5)","(1,0)"\nb,,"(.5,.5)"', r"\(C2\).*weight of zero"),
        (",a,b,c\nBO,1,2,4\nOW,5,2,1", "B2:D2 and B3:D3: The two rows contradict"),
        (",a,b,c\nBO,1,0,4\nOW,4,2,1", r"The best against b \(C2\) is 0"),
        (",a,b,c\nBO,1,2,4", r"'BO' \(A2\) stands alone"),
        ("Member,a,b,c\nAnn,1,2,3\nBob,2,1,3\nCy,1,2,7", "B4:D4 is no order"),
        (FULL + "\n,x,y\nx,1,2\ny,,1", "B1 judges a, b, c, but B6 judges x, y"),
        ("item,a,b\nx,10,3\ny,20,7", "holds no judgments"),
    ],
)
def test_bad_judgments_are_refused_by_their_cells(text, message):
    with pytest.raises(InputError, match=message):
        read(text).weights()


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,2,4\nb,2,0,3\nc,4,3,0",
        ",a,b,c\na,1,.2,.4\nb,.2,1,.3\nc,.4,.3,1",
        ",a,b,c\na,1,.2,.4\nb,,1,.3\nc,,,1",
        ",a,b,c\na,,2,4\nb,,,3\nc,,,",
        ",a,b,c\na,,4,5\nb,3,,1\nc,2,1,",
        ",a,b,c\na,9,1,0\nb,2,1,3\nc,0,1,8",
        ',a,b\na,"(1,0)","(.6,.2)"\nb,"(.6,.2)","(1,0)"',
        "item,a,b,c\nx,1,1,1\ny,1,1,1\nz,1,1,1",
        "item,a,b,c\nx,1,2,3\ny,3,1,2\nz,2,3,1",
    ],
)
def test_other_squares_are_ordinary_tables(text):
    assert compared_items(open_book(io.StringIO(text))) is None


def test_no_example_or_other_case_holds_judgments(examples, cases):
    files = [*examples.rglob("*.csv"), *cases.rglob("*.csv")]
    books = {
        f.name: open_book(f)
        for f in files
        if f.parent.name != "weights" and "committee" not in f.stem
    }
    assert len(books) > 30
    found = []
    for name, book in books.items():
        try:
            book.grid("")
        except InputError:
            continue
        if compared_items(book) or judgments_in(book):
            found.append(name)
    assert found == []


def test_comparisons_beside_a_table_leave_the_table_to_be_read():
    assert compared_items(open_book(workbook(Scores="item,a,b,c\nx,5,3,1", AHP=FULL))) is None


def test_compared_items_become_a_table_of_local_priorities(cases):
    text = (cases / "weights" / "pairwise_blocks.csv").read_text()
    with pytest.raises(InputError, match="The items are not compared on Light"):
        compared_items(open_book(io.StringIO(text)))
    text += "\nWith respect to light\n,High,Mill,Dock\nHigh,1,1,2\nMill,,1,2\nDock,,,1\n"
    grid = compared_items(open_book(io.StringIO(text)))
    assert grid.headers == ("Item", "Rent (benefit)", "Access (benefit)", "Light (benefit)")
    assert grid.cells[:, 0].to_list() == ["Weights", "Mill", "Dock", "High"]
    by_hand = [[4 / 7, 2 / 7, 1 / 7], [0.3, 2 / 7, 0.4], [0.6, 1 / 7, 0.2], [0.1, 4 / 7, 0.4]]
    assert grid.cells[:, 1:].to_numpy().astype(float) == pytest.approx(np.array(by_hand))
    with pytest.raises(InputError, match=r"is a pairwise matrix of Rent, .*`ifsclust weights"):
        read_table(cases / "weights" / "pairwise_matrix.csv")
