"""A shortcut through a long worksheet, whose XML a parser takes twenty times as long to read.

Nearly every cell is spelled in one of a few ways, such as `<c r="B2" s="1"><v>7</v></c>`. Polars
cuts the XML into one *piece* for each cell, and takes out the pieces that match such a spelling
from end to end. What is left is still well-formed, and goes to the parser. So an unusual
spelling is only slower. Throughout, `x` is the file's namespace prefix, if it has one.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import polars as pl

from ifsclust.reading.formats.grid import without_blanks
from ifsclust.reading.formats.number_formats import PLAIN

_LEAST_BYTES, _BLOCK_BYTES = 50_000, 2**21
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# A piece is left for the parser if it holds an escaped character, or if it ends with the opening
# tag of a hidden row.
_FOR_THE_PARSER = """_x0|hidden\\s*=\\s*["'][1t]"""


def has_bulk(xml: bytes) -> bool:
    """Whether XML is long, in UTF-8 and without comments."""
    encoded = re.search(rb"""(?i)\0|encoding=["'](?!utf-8)""", xml[:100])
    return len(xml) > _LEAST_BYTES and not encoded and not _has_comment(xml)


def take_cells(
    stream: IO[bytes],
    strings: pl.Series,
    forms: Mapping[str, str],
    drop_formulas: Callable[[], bool],
) -> Iterator[tuple[pl.DataFrame | None, bytes]]:
    """For each block of a sheet, its simply spelled cells and the XML that is left.

    A formula's cell is left too, unless `drop_formulas` answers that only its value is wanted.
    """
    start = stream.read(_BLOCK_BYTES)
    if not has_bulk(start):
        yield None, start + stream.read()
        return
    x = _prefix(start)
    opening = f'<{x}c r="'
    formula = rf"(?:<{x}f(?: [^>]*)?(?:/>|>[^<]*</{x}f>))?"
    value = rf"{formula}<{x}v>[^<&\r]+</{x}v>|<{x}is><{x}t>[^<&\r]*</{x}t></{x}is>"
    spelling = (
        r'^[A-Z]{1,3}[0-9]{1,7}"(?: s="[0-9]+")?(?: t="(?:s|n|b|str|inlineStr)")?'
        rf"(?: ?/>|>(?:{value})?</{x}c>)(?:</{x}row><{x}row [^>]*[^/>]>)?$"
    )

    def take(xml: bytes) -> tuple[pl.DataFrame | None, bytes]:
        if _has_comment(xml):
            return None, xml
        block = pl.Series([xml.decode()])
        head, pieces = _cut(block, opening)
        simple = pieces.str.contains(spelling)
        if block.str.contains(_FOR_THE_PARSER)[0]:
            simple &= ~pieces.str.contains(_FOR_THE_PARSER)
        if block.str.contains(f"<{x}f", literal=True)[0] and not drop_formulas():
            simple &= ~pieces.str.contains(f"<{x}f", literal=True)
        cells = _cells(pieces.filter(simple), x, strings, forms)
        return cells, (head + "".join(opening + pieces.filter(~simple))).encode()

    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        yield from pool.map(take, _blocks(start, stream, opening.encode()))


def take_strings(xml: bytes) -> tuple[pl.Series, bytes]:
    """The shared strings, with a null for each that is not simple, and the XML of those."""
    x = _prefix(xml)
    opening = f"<{x}si>"
    head, pieces = _cut(pl.Series([xml.decode()]), opening)
    # The last piece closes the document, so it is always left for the parser.
    spelling = rf'^<{x}t(?: xml:space="preserve")?>[^<&\r]*</{x}t></{x}si>$'
    simple = pieces.str.contains(spelling) & ~pieces.str.contains(_FOR_THE_PARSER)
    strings = _between(pieces, ">", "<").set(~simple, None)
    return strings, (head + "".join(opening + pieces.filter(~simple))).encode()


def _cells(pieces: pl.Series, x: str, strings: pl.Series, forms: Mapping[str, str]) -> pl.DataFrame:
    """The filled cells among pieces such as `B2" s="1" t="s"><v>7</v></c>`."""
    names = _before(pieces, '"')
    rows = names.str.strip_chars_start(_LETTERS)
    letters = names.str.head(names.str.len_bytes() - rows.str.len_bytes())
    text, form = _between(pieces, f"<{x}v>", "<"), pl.repeat(PLAIN, len(pieces), eager=True)
    if forms:
        styles = _between(_before(pieces, ">"), ' s="', '"').fill_null("0")
        form = styles.replace_strict(forms, default=PLAIN, return_dtype=pl.String)
    others = pieces.str.contains(' t="(?:s|b|str|inlineStr)"><').arg_true()
    words = _words(pieces[others], text[others], x, strings)
    cells = {
        "row": rows.cast(pl.Int32),
        "column": _column_numbers(letters),
        "text": text.scatter(others, without_blanks(words)),
        "form": form.scatter(others, None),
    }
    return pl.DataFrame(cells).drop_nulls("text")


def _words(pieces: pl.Series, values: pl.Series, x: str, strings: pl.Series) -> pl.Series:
    """The text of cells that hold no number: a shared string, a truth value, or their own."""
    kinds = _between(pieces, ' t="', '"')
    shared = strings.gather(values.set(kinds != "s", None).cast(pl.UInt32))
    truths = values.set(kinds != "b", None).replace({"0": "false", "1": "true"})
    return pl.select(
        pl.coalesce(shared, truths, values, _between(pieces, f"<{x}t>", "<"))
    ).to_series()


def _prefix(xml: bytes) -> str:
    """The namespace prefix of the root element, such as "x:", which its children share."""
    root = re.search(rb"<(\w+:)?\w", xml)
    return (root[1] or b"").decode() if root else ""


def _has_comment(xml: bytes) -> bool:
    """Within a comment or CDATA, a < opens no element. One byte is much faster to search for."""
    return b"!" in xml and b"<!" in xml


def _blocks(xml: bytes, stream: IO[bytes], opening: bytes) -> Iterator[bytes]:
    """`xml` and the rest of the stream, cut before an `opening` and never within a comment."""
    while not _has_comment(xml) and (more := stream.read(_BLOCK_BYTES)):
        stop = xml.rfind(opening)
        if stop <= 0:
            xml += more
            break
        yield xml[:stop]
        xml = xml[stop:] + more
    yield xml + stream.read()


def _cut(block: pl.Series, opening: str) -> tuple[str, pl.Series]:
    """The XML before the first `opening`, and what follows each of them."""
    pieces = block.str.split(opening).explode()
    return pieces[0], pieces[1:]


def _before(text: pl.Series, mark: str) -> pl.Series:
    """The text before `mark`. A regular expression would take several times as long."""
    return text.str.head(text.str.find(mark, literal=True))


def _between(text: pl.Series, opening: str, closing: str) -> pl.Series:
    return _before(text.str.slice(text.str.find(opening, literal=True) + len(opening)), closing)


def _column_numbers(letters: pl.Series) -> pl.Series:
    """`column_number` of up to three letters. In base 36 the letter A is the digit 10."""
    code = letters.str.to_integer(base=36, dtype=pl.Int32).to_numpy()
    first, second, third = ((code // 36**place % 36 - 9).clip(0) for place in (2, 1, 0))
    return pl.Series((first * 26 + second) * 26 + third)
