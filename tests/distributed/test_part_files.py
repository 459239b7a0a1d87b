"""Which files a folder or a pattern gives."""

import pytest

from ifsclust import InputError
from ifsclust.distributed.parquet import check_apart, find_files


@pytest.fixture
def spark(tmp_path):
    folder = tmp_path / "t.parquet"
    (folder / "_temporary/0").mkdir(parents=True)
    for name in "part-0.parquet", "_SUCCESS", "_temporary/0/part-0.parquet", "_temporary/1.parquet":
        (folder / name).touch()
    return folder


@pytest.mark.parametrize(
    "pattern", ["", "**/*.parquet", "*.parquet", "**", "*/*", "**/*/*.parquet"]
)
def test_each_part_of_a_spark_folder_is_read_once(spark, pattern):
    assert find_files(spark.parent / pattern) == ([spark / "part-0.parquet"], ())


@pytest.mark.parametrize("pattern", ["", "**/*.parquet"])
def test_a_loop_of_links_repeats_no_part(spark, pattern):
    for name in "again", "and again":
        (spark / name).symlink_to(spark)
    assert find_files(spark / pattern)[0] == [spark / "part-0.parquet"]


@pytest.mark.parametrize("pattern", ["", "t.parquet", "t.parquet/*.parquet", "**/*.parquet"])
def test_a_delta_table_is_refused_unless_its_files_are_listed(spark, pattern):
    (spark / "_delta_log").mkdir()
    with pytest.raises(InputError, match=r"t\.parquet is a Delta table"):
        find_files(spark.parent / pattern)
    assert find_files([spark / "part-0.parquet"])[0] == [spark / "part-0.parquet"]


@pytest.mark.parametrize("parts", ["s3://bucket/*.parquet", ["gs://bucket/a.parquet"]])
def test_a_url_is_not_taken_for_a_path(parts):
    with pytest.raises(InputError, match=r"://\.\.\. is a URL"):
        find_files(parts)
    with pytest.raises(InputError, match=r"s3://\.\.\. is a URL"):
        check_apart("parts", "s3://bucket/out")
