"""The page in Chromium and in Firefox, which are given only files that these tests wrote."""

import base64
import json
import os
import shlex
import subprocess
from contextlib import chdir
from decimal import Decimal

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import ifsclust as ic

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
DESKTOP, PHONE = 1200, 360


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, program):
    # Given a driver, Selenium never starts its manager, which downloads and sends statistics.
    with {"chromium": chromium, "firefox": firefox}[request.param](program) as driver:
        yield driver


def firefox(program):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr", "firefox"), True
    options.add_argument("--headless")
    options.set_preference("fission.autostart", False)  # One process for all pages starts sooner.
    driver = webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))
    driver.errors = []
    driver.script.add_javascript_error_handler(lambda error: driver.errors.append(error.text))
    return driver


def chromium(program):
    binary, driver = program("chromium", "chromium-browser"), program("chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    for flag in QUIET.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def visit(browser, path, width=DESKTOP):
    """Open a page. Return what it logged, and what it requested beyond itself."""
    screen = {"width": width, "height": 800}
    if browser.name == "firefox":
        browser.browsing_context.set_viewport(
            context=browser.current_window_handle, viewport=screen
        )
    else:
        screen |= {"deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    activity(browser, path)
    browser.get(path.as_uri())
    return activity(browser, path)


def activity(browser, path):
    """What has happened since the last call. Firefox tells only of the script's errors."""
    if browser.name == "firefox":
        errors, browser.errors = browser.errors, []
        return errors, []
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


def by_command(run, browser, folder, *more):
    """What the command that the page offers gives, when it is run alone beside its file."""
    with chdir(folder):
        return run(*shlex.split(find(browser, "#option").text)[1:], *more).stdout


def ranked_by_command(run, browser, folder):
    result = json.loads(by_command(run, browser, folder, "--json"))
    rows = [
        row for row in zip(*map(result.get, ("ranks", "items", "scores")), strict=True) if row[0]
    ]
    return [(str(r), name, f"{100 * s:.1f}") for r, name, s in sorted(rows, key=lambda row: row[0])]


def report(run, browser, folder, text, *options, width=DESKTOP):
    (folder / "in.csv").write_text(text)
    run("rank", folder / "in.csv", *options, "--report", folder / "page.html")
    assert visit(browser, folder / "page.html", width) == ([], [])


def search(browser, words):
    script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
    browser.execute_script(script, find(browser, "#search"), words)
    return texts(browser, "#ratings .item")


def printed(browser, program):
    pdf = base64.b64decode(browser.print_page())
    return subprocess.check_output([program("pdftotext"), "-", "-"], input=pdf).decode()


@pytest.fixture(scope="module")
def pages(tmp_path_factory, cars, suppliers, tree, odd, planted):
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


def test_the_check_notices_a_page_that_fails_or_loads_another_file(browser, tmp_path):
    (tmp_path / "page.html").write_text('<img src="missing.png"><script>wrong()</script>')
    logged, requested = visit(browser, tmp_path / "page.html")
    assert logged or WebDriverWait(browser, 5, 0.05).until(lambda _: browser.errors)
    assert requested == [(tmp_path / "missing.png").as_uri()] or browser.name == "firefox"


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
    assert find(browser, "#option").text.endswith('--weights "50%,50%"')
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
    assert standings(browser) == ranked_by_command(run, browser, examples) != before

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
    title, _, _, *rows = by_command(run, browser, examples, "--why=Dogwood,Ironwood").splitlines()
    assert texts(browser, "#chosen h2") == [title.replace("is above", "leads")]
    gaps = [row.split()[-1].replace("-", "−") for row in rows]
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
    run("rank", source, "--cost", "y", "--weights", "z=0", "--blanks=estimate", "--report", page)
    visit(browser, page)
    assert len(standings(browser)) == 4
    for slider, key, count in (
        ("#w2", Keys.PAGE_UP, 5),
        ("#w0", Keys.END, 4),
        ("#w0", Keys.HOME, 5),
    ):
        find(browser, slider).send_keys(key)
        assert standings(browser) == ranked_by_command(run, browser, tmp_path)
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


def test_with_scripts_off_the_whole_answer_is_there(browser, pages, tmp_path):
    visit(browser, pages["suppliers"])
    selectors = (
        "header",
        "#leaders tbody th",
        "#leaders :is(.score, .stack span)",
        ".limits",
        ".heat tbody tr",
    )
    live = [texts(browser, selector) for selector in selectors]
    still = pages["suppliers"].read_text("utf-8").replace('type="module"', 'type="text/plain"')
    (tmp_path / "still.html").write_text(still, "utf-8")
    assert visit(browser, tmp_path / "still.html") == ([], [])
    assert texts(browser, "input, button") == []
    assert [texts(browser, selector) for selector in selectors] == live
    assert len(live[1]) == 18


def test_a_page_prints_whole_on_a_few_sheets(browser, pages, program):
    visit(browser, pages["suppliers"])
    text = printed(browser, program)
    assert 2 <= text.count("\f") <= 7
    for words in ("Cedar ranks first", "Alder wins.", "medium bad", "SHA-256"):
        assert words in text
    assert "Reset" not in text
    search(browser, "wood")
    assert "Only the 2 of 18 items that match" in printed(browser, program)


def test_every_comparison_adds_up(browser, pages):
    visit(browser, pages["suppliers"])
    script = """
        const names = [...document.querySelectorAll("#leaders .item")];
        const read = (selector) => [...document.querySelectorAll(selector)].map(e => e.textContent);
        return names.flatMap((first, at) => {
            first.click();
            const pairs = names.slice(at + 1).map((second) => {
                second.click();
                const scores = [first, second].map(e => e.closest("tr").cells[4].textContent);
                return [read("#chosen h2")[0], read("#chosen td:nth-child(4)"), scores];
            });
            document.querySelector("#close").click();
            return pairs;
        });
    """
    pairs = browser.execute_script(script)
    assert len(pairs) == 153
    for title, gaps, (first, second) in pairs:
        *parts, total = (Decimal(gap.replace("−", "-")) for gap in gaps)
        assert sum(parts) == total == Decimal(first) - Decimal(second)
        assert title.endswith(f"by {total} points")


def test_each_dot_opens_its_own_item_on_a_phone(browser, pages):
    visit(browser, pages["suppliers"], PHONE)
    script = """
        return [...document.querySelectorAll("#map .narrow .spot")].map((dot) => {
            dot.scrollIntoView({block: "center"});
            const {x, y, width} = dot.getBoundingClientRect();
            const press = {clientX: x + width / 2, clientY: y + width / 2, bubbles: true};
            document.elementFromPoint(press.clientX, press.clientY)
                .dispatchEvent(new MouseEvent("click", press));
            const opened = document.querySelector("#chosen h2").textContent;
            document.querySelector("#close").click();
            return opened;
        });
    """
    assert len(set(browser.execute_script(script))) == 18


def test_a_scroll_that_starts_on_a_slider_changes_no_weight(browser, pages):
    if browser.name == "firefox":
        pytest.skip("only Chromium's driver can send the touches that scroll a page")
    visit(browser, pages["suppliers"], PHONE)
    script = """
        arguments[0].scrollIntoView({block: "center"});
        return arguments[0].getBoundingClientRect().y;
    """
    before = texts(browser, ".weight .figure")

    def swipe(across, down):
        y = browser.execute_script(script, find(browser, "#w2")) + 18
        for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
            points = (
                [] if kind == "touchEnd" else [{"x": 250 + step * across, "y": y + step * down}]
            )
            browser.execute_cdp_cmd(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
            )
        return texts(browser, ".weight .figure")

    assert swipe(12, 1) != before
    find(browser, "#reset").send_keys(Keys.ENTER)
    assert swipe(1, -20) == before


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_panel_covers_no_map_and_takes_the_focus(browser, pages, width):
    visit(browser, pages["many"], width)
    first, second = browser.find_elements("css selector", "#ratings .item")[:2]
    first.send_keys(Keys.ENTER)
    panel = find(browser, "#chosen")
    assert browser.switch_to.active_element == panel
    browser.execute_script("arguments[0].scrollTop = 999", panel)
    ActionChains(browser).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
    assert browser.switch_to.active_element == first
    second.send_keys(Keys.ENTER)
    assert panel.get_property("scrollTop") == 0
    panel.send_keys(Keys.ESCAPE)
    dot = find(browser, f"#map .{'wide' if width == DESKTOP else 'narrow'} .spot")
    browser.execute_script("arguments[0].ownerSVGElement.scrollIntoView({block: 'end'})", dot)
    ActionChains(browser, 0).move_to_element(dot).click().perform()
    script = (
        "return [arguments[0].ownerSVGElement, arguments[1]].map(e => e.getBoundingClientRect())"
    )
    chart, cover = browser.execute_script(script, dot, panel)
    assert panel.is_displayed()
    assert chart["top"] >= 0
    assert chart["right"] <= cover["left"] or chart["bottom"] <= cover["top"]


def test_a_phone_says_that_more_lies_beyond_the_edge(browser, pages):
    visit(browser, pages["many"], PHONE)
    told = ["More columns → · More rows ↓"]
    WebDriverWait(browser, 5, 0.05).until(lambda _: texts(browser, "#ratings .beyond") == told)


def test_search_finds_what_was_typed(browser, run, tmp_path):
    rows = "".join(
        f"{k},{k}.5,{'very bad,good' if k % 2 else 'very good,bad'}\n" for k in range(1, 121)
    )
    options = "--cost", "none", "--require", "size<61"
    report(run, browser, tmp_path, f"id,size,fit,delivery\n{rows}", *options)
    assert search(browser, "Item 5")[0] == "Item 5"
    assert sorted(search(browser, "very good")) == sorted(f"Item {k}" for k in range(2, 61, 2))
    assert search(browser, "item 119") == []
    assert "Excluded: Item 119: size is 119.5, and must be under 61" in texts(browser, "#found")[0]
    # The copied command keeps the requirement, and names no folder.
    assert str(tmp_path) not in find(browser, "#option").text
    assert ranked_by_command(run, browser, tmp_path)[0][1] == "60"


def test_ties_and_estimates_are_marked(browser, run, tmp_path):
    report(run, browser, tmp_path, "name,x,y\na,20,40\nb,40,20\nc,15,\nd,11,12\n", "--cost", "none")
    assert texts(browser, "#leaders .first th") == ["a", "b"]
    assert set(texts(browser, ".limits")) == {"First place is shared at this weight."}
    assert [text[0] == "~" for text in texts(browser, "#leaders .stack span")].count(True) == 1
    assert texts(browser, "#ratings td small") == ["estimated"]
    find(browser, "#w0").send_keys(Keys.RIGHT, Keys.LEFT)
    assert texts(browser, "#status") == ["Under your weights, a, b share first place."]
