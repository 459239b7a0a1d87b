"""A test file that imports this fixture sees the library's messages as the command words them."""

import pytest

from ifsclust.text.spelling import naming_flags


@pytest.fixture(autouse=True)
def messages_name_flags():
    with naming_flags():
        yield
