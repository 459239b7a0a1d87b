"""Each browser, and the pages that the tests share."""

import pytest

import ifsclust as ic
from tests.report.browser.driving import chromium, firefox


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, program):
    # Given a driver, Selenium never starts its manager, which downloads and sends statistics.
    with {"chromium": chromium, "firefox": firefox}[request.param](program) as driver:
        yield driver


@pytest.fixture(scope="module")
def pages(tmp_path_factory, cars, suppliers, tree, odd, planted):
    folder = tmp_path_factory.mktemp("pages")
    many = ic.cluster(planted(120, 12, criteria=8), 12, method="ifs-fcm")
    groupings = {"cars": cars, "suppliers": suppliers, "tree": tree, "odd": odd, "many": many}
    for name, grouping in groupings.items():
        ic.write_report(grouping, folder / f"{name}.html")
    return {name: folder / f"{name}.html" for name in groupings}
