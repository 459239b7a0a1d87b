"""Read a decision table from a file."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from ifsclust.decision.assembly import build_table
from ifsclust.decision.cells import Vocabulary
from ifsclust.decision.criterion import Criterion, Term
from ifsclust.decision.directions import Ranges
from ifsclust.decision.lookup import Col, Cols, fold
from ifsclust.decision.options import Options
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.words import as_terms
from ifsclust.errors import InputError
from ifsclust.io.files import Source, file_of
from ifsclust.io.opening import read_sheet


def read_table(
    source: Source,
    *,
    id: Col | None = None,
    ignore: Cols = (),
    use: Cols = (),
    category: Cols = (),
    truth: Col | None = None,
    cost: Cols | None = None,
    benefit: Cols | None = None,
    range: Ranges | None = None,
    expert: Col | None = None,
    expert_weights: object = None,
    merge: str = "mean",
    terms: str | os.PathLike[str] | Mapping[str, Any] | Iterable[Term] | None = None,
    missing: str | float | Iterable[str | float] = (),
    sheet: Col | None = None,
    header: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    like: Sequence[Criterion] | None = None,
    **misspelt: Any,
) -> DecisionTable:
    """Read CSV in its dialects, a workbook, Parquet or gzipped text, with one row for each item.

    A column is given by its name or its position from 1, and several as a sequence or as
    comma-separated text.

    Args:
        source: A path, an open file, or "-" for standard input.
        id: The column of the items' names.
        ignore: Columns to leave out.
        use: The only columns to take as criteria, beside those in `category`.
        category: Columns of labels to take as criteria.
        truth: A column of known classes, to score against.
        cost: The criteria on which less is better, or "none". The rest become benefits.
        benefit: Criteria on which more is better.
        range: For the points ranking, the ends of a number's scale: "price=0..500", or a mapping.
        expert: The column that says whose ratings a row holds, or "sheets" for one sheet each.
        expert_weights: Numbers or importance words, as "buyer=2,chef=1", a mapping or a sequence.
        merge: How experts' ratings merge: "mean", "ifwa" or "ifwg".
        terms: Your own rating words: a file of term, mu, nu, or a mapping of word to (mu, nu).
        missing: Further words or numbers that stand for a blank.
        sheet: The sheet of a workbook.
        header: The header's row number, or 0 for none.
        encoding: The encoding of a text file.
        decimal: The decimal mark, "." or ",".
        like: Known criteria to read the table as, such as `table.criteria`.
    """
    terms_file = None
    if isinstance(terms, str | os.PathLike):
        terms_file, terms = file_of(terms), read_terms(terms)
    keywords = {
        "id": id,
        "ignore": ignore,
        "use": use,
        "category": category,
        "truth": truth,
        "cost": cost,
        "benefit": benefit,
        "range": range,
        "expert": expert,
        "expert_weights": expert_weights,
        "merge": merge,
        "terms": terms,
        "missing": missing,
        "decimal": decimal,
        "like": like,
    }
    options = Options.from_keywords(keywords | misspelt, others=("sheet", "header", "encoding"))
    stack = None if expert is None else fold(str(expert)) == "sheets"
    body = read_sheet(source, options.vocabulary(), sheet, encoding, header, stack)
    if body.tabs is not None:
        options = attrs.evolve(options, expert=body.cells.width)
    return build_table(body, options, file_of(source), terms_file)


def read_terms(source: Source) -> tuple[Term, ...]:
    """A rating scale from a file whose rows give a word, then mu and nu or one IF cell."""
    sheet = read_sheet(source, Vocabulary(), of_items=False)
    names = sheet.cells.columns
    shape = f"{sheet.source} must give a word, its mu and its nu on each row, as in: good,0.7,0.2"
    if len(names) < 2:
        raise InputError(shape)
    if len(names) == 2:
        headers = ["term", "value"]
    elif {"mu", "nu"} <= set(map(fold, names[1:])):
        headers = [
            "term",
            *(f"value_{fold(n)}" if fold(n) in ("mu", "nu") else n for n in names[1:]),
        ]
    else:
        headers = ["term", "value_mu", "value_nu", *names[3:]]
    if len(set(headers)) < len(headers):
        raise InputError(shape)
    cells = sheet.cells.rename(dict(zip(names, headers, strict=True)))
    options = Options(id=1, like=[Criterion("value", "if")])
    try:
        table = build_table(attrs.evolve(sheet, cells=cells, unnamed=frozenset()), options)
        words = cells["term"].cast(str).fill_null("")
        rows = zip(words, table.columns[0].tolist(), strict=True)
        return as_terms([Term(word.strip(), mu, nu) for word, (mu, nu) in rows])
    except InputError as error:
        raise InputError(f"{error}\nThe terms file {shape}") from None
