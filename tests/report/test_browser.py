"""The page in Chromium, which is given only files that these tests wrote."""

import base64
import json
import os
import shlex
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import ifsclust as ic

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
DESKTOP, PHONE = 1200, 360


@pytest.fixture(scope="module")
def browser(program):
    binary, driver = program("chromium", "chromium-browser"), program("chromedriver")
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
    return activity(browser, path)


def activity(browser, path):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = {each["request"]["url"] for each in sent} - {path.as_uri()}
    return browser.get_log("browser"), [url for url in urls if not url.startswith("data:")]


def find(browser, selector):
    return browser.find_element("css selector", selector)


def shown(browser, selector):
    return [each for each in browser.find_elements("css selector", selector) if each.is_displayed()]


def texts(browser, selector):
    """The visible ones, in one call: asking for each takes long."""
    script = (
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        ".map(e => (e.innerText ?? e.textContent).trim())"
    )
    return browser.execute_script(script, selector)


def standings(browser):
    columns = (texts(browser, f"#leaders tbody {cell}") for cell in (".rank", "th", ".score"))
    return list(zip(*columns, strict=True))


def ranked_by_command(run, browser, *arguments):
    """The standings that `rank` gives with the option that the page offers."""
    option = shlex.split(find(browser, "#option").text)
    result = json.loads(run("rank", *arguments, *option, "--assume", "--json").stdout)
    rows = [
        row for row in zip(*map(result.get, ("ranks", "items", "scores")), strict=True) if row[0]
    ]
    return [(str(r), name, f"{s:.3f}") for r, name, s in sorted(rows, key=lambda row: row[0])]


@pytest.fixture(scope="module")
def pages(browser, tmp_path_factory, cars, suppliers, tree, odd, planted):
    folder = tmp_path_factory.mktemp("pages")
    many = ic.cluster(planted(120, 12, criteria=8), 12, method="ifs-fcm")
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
        ("many", 12, ["Map", "Memberships", "The objective"]),
    ],
)
def test_a_page_shows_its_groups_and_charts_offline(browser, pages, name, groups, charts, width):
    assert visit(browser, pages[name], width) == ([], [])
    assert texts(browser, "#groups .chip") == [f"G{k + 1}" for k in range(groups)]
    assert len(shown(browser, "svg")) == 1
    find(browser, "#appendix summary").click()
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
    for button in shown(browser, "#ratings .item")[4:6]:
        button.click()
    assert sorted(texts(browser, "#leaders .item")) == sorted(odd_names)
    assert set(texts(browser, "#chosen thead th")[1:3]) <= set(odd_names)
    assert len(browser.find_elements("css selector", "script")) == 2
    # A name with "=" cannot be typed in --weights, so the weights go in order.
    assert find(browser, "#option").text == '--weights "50%,50%"'
    assert activity(browser, pages["odd"]) == ([], [])


def test_a_reader_weighs_searches_sorts_and_compares(browser, pages, run, examples):
    visit(browser, pages["suppliers"])
    source, before = examples / "suppliers.csv", standings(browser)
    assert "The groups stay as they were computed" in find(browser, "#yours").text

    # The page marks 29.2% as the weight of service at which Alder takes over.
    assert texts(browser, "#l2") == ["Above 29.2%, Alder wins."]
    find(browser, "#w2").send_keys(Keys.RIGHT * 10)
    assert texts(browser, "#status") == ["Under your weights, Cedar ranks first."]
    find(browser, "#w2").send_keys(Keys.RIGHT)
    assert texts(browser, "#status") == ["Under your weights, Alder ranks first."]
    assert "service=30%" in find(browser, "#option").text
    assert standings(browser) == ranked_by_command(run, browser, source) != before

    find(browser, "#search").send_keys("WOOD")
    assert texts(browser, "#found") == ["2 of 18 match"]
    find(browser, "#search").send_keys(" iron")
    assert texts(browser, "#ratings .item") == ["Ironwood"]
    find(browser, "#search").send_keys(Keys.BACKSPACE * 5)
    assert texts(browser, "#ratings .item") == ["Dogwood", "Ironwood"]
    dogwood, ironwood = shown(browser, "#ratings .item")
    dogwood.send_keys(Keys.ENTER)
    profile = json.loads(run("item", source, "Dogwood", "--json").stdout)
    assert texts(browser, "#chosen .item") == profile["nearest"]
    assert texts(browser, "#chosen .grade")[0].startswith("G1")
    ironwood.send_keys(Keys.ENTER)
    option = shlex.split(find(browser, "#option").text)
    why = json.loads(run("rank", source, *option, "--why", "Dogwood,Ironwood", "--json").stdout)
    assert texts(browser, "#chosen h2") == [f"Dogwood leads Ironwood by {why['why']['gap']:.3f}"]
    gaps = [f"{gap:+.3f}".replace("-", "−") for gap in why["why"]["differences"].values()]
    assert texts(browser, "#chosen td:nth-child(4)") == gaps
    ironwood.send_keys(Keys.ESCAPE)
    assert texts(browser, "#chosen") == []

    find(browser, "#search").send_keys(Keys.BACKSPACE * 4)
    find(browser, "[data-cost] button").send_keys(Keys.ENTER)
    assert texts(browser, "#ratings .item")[:2] == ["Elm", "Birch"]
    find(browser, "#reset").click()
    assert standings(browser) == before
    assert activity(browser, pages["suppliers"]) == ([], [])


def test_sliders_agree_with_rank_on_blanks_and_ties_at_both_ends(browser, run, tmp_path):
    source, page = tmp_path / "in.csv", tmp_path / "page.html"
    source.write_text(
        "name,x,y,z,flat\na,11,40,,7\nb,25,,33,7\nc,25,18,12,7\nd,,,50,7\ne,31,22,9,7\n"
    )
    run("rank", source, "--cost", "y", "--weights", "z=0", "--assume", "--report", page)
    visit(browser, page)
    assert len(standings(browser)) == 4
    for slider, key, count in (
        ("#w2", Keys.PAGE_UP, 5),
        ("#w0", Keys.END, 4),
        ("#w0", Keys.HOME, 5),
    ):
        find(browser, slider).send_keys(key)
        assert standings(browser) == ranked_by_command(run, browser, source, "--cost", "y")
        assert len(standings(browser)) == count
    assert activity(browser, page) == ([], [])


@pytest.mark.parametrize(("width", "size"), [(DESKTOP, "wide"), (PHONE, "narrow")])
def test_a_dot_on_the_map_chooses_its_item(browser, pages, width, size):
    visit(browser, pages["cars"], width)
    # The last group has one car, and the marker of that group is the only one in its color.
    dot = find(browser, f"#map .{size} use[style*='fill: {ic.group_color(2)}']")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", dot)
    ActionChains(browser).move_to_element(dot).click().perform()
    assert texts(browser, "#chosen h2") == ["y5"]


def test_with_scripts_off_the_whole_answer_is_there(browser, pages):
    visit(browser, pages["suppliers"])
    selectors = "header", "#leaders tbody th", "#leaders .score", ".limits", ".heat tbody tr"
    live = [texts(browser, selector) for selector in selectors]
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        assert visit(browser, pages["suppliers"]) == ([], [])
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert texts(browser, "input, button") == []
    assert [texts(browser, selector) for selector in selectors] == live
    assert len(live[1]) == 18


def test_a_page_prints_whole_on_a_few_sheets(browser, pages, program):
    visit(browser, pages["suppliers"])
    printed = base64.b64decode(browser.print_page())
    text = subprocess.check_output([program("pdftotext"), "-", "-"], input=printed).decode()
    assert 2 <= text.count("\f") <= 6
    for words in ("Cedar ranks first", "Alder wins.", "medium bad", "SHA-256"):
        assert words in text
    assert "Reset" not in text
