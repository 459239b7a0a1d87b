import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
PUBLIC_DATA = Path(os.environ.get("IFSCLUST_DATA", ROOT.parent / "shared" / "data"))
# A test that lacks a program or the public data skips, but under .ci/run it fails.
skip_or_fail = pytest.fail if os.environ.get("IFSCLUST_NO_SKIPS") else pytest.skip


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def cases():
    """Small synthetic tables, each of which stands for a kind of fault."""
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which their licences keep out of this repository."""
    if not PUBLIC_DATA.is_dir():
        skip_or_fail("the public data sets are absent; IFSCLUST_DATA names their folder")
    return PUBLIC_DATA


@pytest.fixture(scope="session")
def program():
    """Find a program by any of its names."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or skip_or_fail(f"{names[0]} is not on PATH")

    return find


@pytest.fixture
def run():
    """Run the command in this process. The result has exit_code, stdout and stderr."""
    from ifsclust_cli.main import main

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return invoke
