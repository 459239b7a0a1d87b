"""Paths, packed files, and writes that fail."""

import bz2
import gzip
import hashlib
import io
import lzma
import tempfile
import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter

import ifsclust as ic
from ifsclust.io.export import write_sheets
from tests.tables import read

CSV = b"name,x\na,1\nb,2\nc,9\n"


def zipped(content, names=("data/", "data/t.csv", "__MACOSX/data/._t.csv")):
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content if name.endswith("/t.csv") else b"")
    return raw.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_packed_file_reads_as_its_content_and_keeps_its_own_fingerprint(pack):
    raw = pack(CSV)
    assert read(raw) == read(CSV)
    assert read(raw).fingerprint == (len(raw), hashlib.sha256(raw).hexdigest())


def test_a_zip_of_several_files_names_them():
    with pytest.raises(ic.InputError, match=r"holds 'a\.csv', 'b\.csv'"):
        read(zipped(b"", ["a.csv", "b.csv"]))


def test_a_file_that_unpacks_to_ten_gigabytes_is_refused():
    with pytest.raises(ic.InputError, match="more than 100 times its size"):
        read(gzip.compress(b"1,2\n" * 2_500_000) * 1_000)


def test_a_large_file_may_start_as_a_zlib_stream_does():
    table = read(b"x^2,y\n" + b"1.5,2\n4.5,3\n" * 5_000)
    assert ([criterion.name for criterion in table.criteria], len(table)) == (["x^2", "y"], 10_000)


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "t.csv").write_bytes(CSV)
    assert ic.read_table("~/t.csv").file == tmp_path / "t.csv"
    with pytest.raises(ic.InputError, match=r"There is no file ~\$t"):
        ic.read_table("~$t.xlsx")


@pytest.mark.parametrize("scheme", ["s3", "https"])
def test_a_url_is_said_to_be_one(run, scheme):
    result = run("cluster", f"{scheme}://bucket.invalid/t.csv?key=secret")
    assert f"{scheme}://... is a URL" in result.stderr
    assert "secret" not in result.stderr


def test_a_loop_of_links_gets_one_line(run, tmp_path):
    (loop := tmp_path / "t.csv").symlink_to(loop)
    result = run("cluster", loop, "--out", tmp_path / "out.csv")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "symbolic links" in result.stderr


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """The place of both the output and the temporary files."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("suffix", "rows"), [("csv", 2_000), ("parquet", 2_000), ("xlsx", 2_000), ("xlsx", 2)]
)
def test_a_write_that_runs_out_of_room_leaves_nothing(folder, suffix, rows):
    resource = pytest.importorskip("resource")
    frame = pl.DataFrame({"x": np.random.default_rng(0).random(rows)})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4_000, limits[1]))
    try:
        with pytest.raises(ic.InputError, match=rf"Cannot write .*{suffix}: File too large\.$"):
            write_sheets({"items": frame}, folder / f"out.{suffix}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(folder.iterdir())


def test_an_interrupted_workbook_is_not_zipped_and_leaves_nothing(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    closed = []
    monkeypatch.setattr(xlsxwriter.worksheet.Worksheet, "freeze_panes", interrupt)
    monkeypatch.setattr(xlsxwriter.Workbook, "close", lambda book: closed.append(book))
    with pytest.raises(KeyboardInterrupt):
        write_sheets({"items": pl.DataFrame({"x": [1, 2]})}, folder / "out.xlsx")
    assert not closed
    assert not list(folder.iterdir())
