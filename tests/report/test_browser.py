"""The page in Chromium, which is given only files that these tests wrote."""

import base64
import json
import os
import shutil

import pytest
from selenium import webdriver

import ifsclust as ic

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
DESKTOP, PHONE = 1200, 360


@pytest.fixture(scope="module")
def browser():
    binary = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        stop = pytest.fail if os.environ.get("IFSCLUST_REQUIRE_BROWSER") else pytest.skip
        stop("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    for flag in QUIET.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # Given a driver, Selenium never starts its manager, which downloads and sends statistics.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def visit(browser, path, width=DESKTOP):
    """Open a page. Return what it logged, and what it requested beyond itself."""
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get("about:blank")
    for log in ("browser", "performance"):
        browser.get_log(log)
    browser.get(path.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = {each["request"]["url"] for each in sent} - {path.as_uri()}
    return browser.get_log("browser"), [url for url in urls if not url.startswith("data:")]


def shown(browser, selector):
    return [each for each in browser.find_elements("css selector", selector) if each.is_displayed()]


def texts(browser, selector):
    return [each.text for each in shown(browser, selector)]


@pytest.fixture(scope="module")
def pages(browser, tmp_path_factory, cars, suppliers, tree, odd, planted):
    folder = tmp_path_factory.mktemp("pages")
    many = ic.cluster(planted(600, 12, criteria=8), 12)
    groupings = {"cars": cars, "suppliers": suppliers, "tree": tree, "odd": odd, "many": many}
    for name, grouping in groupings.items():
        ic.write_report(grouping, folder / f"{name}.html")
    return {name: folder / f"{name}.html" for name in groupings}


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
@pytest.mark.parametrize(
    ("name", "groups", "charts"),
    [
        ("cars", 3, ["Map", "The objective"]),
        ("suppliers", 3, ["Map", "Indices", "The objective"]),
        ("tree", 3, ["Map", "Tree"]),
        ("odd", 3, ["Map", "The objective"]),
        ("many", 12, ["Map", "Memberships", "The objective"]),
    ],
)
def test_a_page_shows_its_groups_and_charts_offline(browser, pages, name, groups, charts, width):
    assert visit(browser, pages[name], width) == ([], [])
    assert texts(browser, "#groups .chip") == [f"G{k + 1}" for k in range(groups)]
    for chart, about in zip(shown(browser, "svg"), charts, strict=True):
        assert chart.get_attribute("aria-label").startswith(about)
        assert chart.size["width"] > 300
        assert chart.size["height"] > 150
        assert chart.find_elements("css selector", "path")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width


def test_the_check_notices_a_page_that_loads_another_file(browser, tmp_path):
    (tmp_path / "page.html").write_text('<img src="missing.png">')
    logged, requested = visit(browser, tmp_path / "page.html")
    assert logged
    assert requested == [(tmp_path / "missing.png").as_uri()]


def test_the_first_screen_holds_the_published_groups_of_the_five_cars(browser, pages):
    visit(browser, pages["cars"])
    assert [each.split() for each in texts(browser, ".members")] == [
        ["y1", "y2", "y3"],
        ["y4"],
        ["y5"],
    ]
    assert max(card.rect["y"] + card.rect["height"] for card in shown(browser, ".card")) < 800


def test_odd_names_are_text(browser, pages, odd_names):
    visit(browser, pages["odd"])
    assert sorted(texts(browser, ".members li")) == sorted(odd_names)
    assert set(odd_names) <= set(texts(browser, "#map text"))
    assert browser.find_elements("css selector", "script") == []


def test_a_page_prints_on_a_few_sheets(browser, pages):
    visit(browser, pages["suppliers"])
    printed = base64.b64decode(browser.print_page())
    assert 2 <= printed.count(b"/Type /Page\n") <= 5
