import pytest

from tests.app.driving import Client, started


@pytest.fixture(scope="session")
def address():
    with started("--no-browser") as (_, printed):
        yield printed


@pytest.fixture
def client(address):
    return Client(address)
