"""What cannot be read gets one line that names the cause."""

import gzip
import struct

import polars as pl
import pytest

import ifsclust as ic
from ifsclust.system import memory
from tests.tables import read, workbook

BOOK = workbook({"Data": [["name", "x"], ["a", 1], ["b", 2]]})
UNREADABLE = {
    "is empty": b"",
    "is empty.": b",,\n,,\n",
    "a header and no items": b"name,x,y\n",
    "not text": bytes(range(256)) * 4,
    "damaged, locked": BOOK[: len(BOOK) // 2],
    "damaged gzip": gzip.compress(b"x\n1\n2\n")[:-6],
    "damaged Parquet": b"PAR1\0\0\0PAR1",
    "web page, XML or JSON": b"<html><table><tr><td>1</td></tr></table></html>",
    "JSON. Save": b'[{"name": "a", "x": 1},\n{"name": "b", "x": 2}]',
    "one column of text": b'"name,x"\n"a,1"\n"b,2"\n',
    "row 3 has 4 values": b"name,x,y\na,1,2\nb,1,299,3\nc,1,2\n",
    "the limit is 10,000": (b"1," * 10_000 + b"1\n") * 5,
}


def refusal(run, path):
    result = run("inspect", path)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert path.name in result.stderr
    return result.stderr


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_gets_one_line(run, tmp_path, cause):
    path = tmp_path / "table.csv"
    path.write_bytes(UNREADABLE[cause])
    assert cause in refusal(run, path)


def test_a_folder_and_a_missing_file_get_one_line(run, tmp_path):
    (tmp_path / "cars.csv").touch()
    assert "is a folder" in refusal(run, tmp_path)
    assert "Did you mean 'cars.csv'?" in refusal(run, tmp_path / "car.csv")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ignore": "prise"}, "--ignore: There is no column 'prise'. Did you mean 'price'"),
        ({"id": 9}, "there are 3 positions"),
        ({"id": "name", "truth": "name"}, "both --id and --truth"),
        ({"use": "name"}, "--category name"),
        ({"sheet": 2}, "not a workbook"),
        ({"encoding": "klingon"}, "Unknown encoding"),
        ({"merge": "ifwa"}, "--merge needs experts"),
        ({"decimal": ";"}, "decimal mark"),
        ({"igonre": "price"}, "Did you mean 'ignore'"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(ic.InputError, match=cause):
        read("name,price,size / a,1,2 / b,3,4", **options)


def test_a_workbook_is_refused_by_the_size_that_it_declares():
    raw = bytearray(BOOK)
    struct.pack_into("<I", raw, raw.index(b"PK\x01\x02") + 24, 2**31)
    with pytest.raises(ic.InputError, match="limit for a workbook is 1 GB"):
        read(bytes(raw))


def test_a_category_has_a_limit():
    with pytest.raises(ic.InputError, match="limit for a category is 1,000"):
        read("\n".join(["id,tag", *(f"{i},t{i}" for i in range(1_001))]), category="tag")


@pytest.mark.parametrize("form", ["large", "many cells", "gzip", "parquet"])
def test_a_file_that_cannot_fit_in_memory_points_to_dask(monkeypatch, tmp_path, form):
    monkeypatch.setattr(memory, "available_memory", lambda: 70_000_000)
    path = tmp_path / "table"
    if form == "large":
        with path.open("wb") as file:
            file.truncate(10**9)
    elif form == "many cells":
        path.write_bytes(b"1,2,3,4\n" * 1_000_000)
    elif form == "gzip":
        path.write_bytes(gzip.compress(b" " * 40_000_000, compresslevel=1))
    else:
        pl.select(x=pl.repeat(1, 10_000_000, dtype=pl.Int8)).write_parquet(path)
    with pytest.raises(ic.InputError, match=r"Reading .*table needs about .* --dask"):
        ic.read_table(path)
