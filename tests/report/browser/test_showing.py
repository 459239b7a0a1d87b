"""What a page shows: on a desktop, on a phone, with scripts off and in print."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.report.browser.driving import (
    DESKTOP,
    PHONE,
    activity,
    find,
    printed,
    report,
    search,
    shown,
    texts,
    visit,
)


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


def test_a_phone_says_that_more_lies_beyond_the_edge(browser, pages):
    visit(browser, pages["many"], PHONE)
    told = ["More columns → · More rows ↓"]
    WebDriverWait(browser, 5, 0.05).until(lambda _: texts(browser, "#ratings .beyond") == told)


def test_ties_and_estimates_are_marked(browser, run, tmp_path):
    report(run, browser, tmp_path, "name,x,y\na,20,40\nb,40,20\nc,15,\nd,11,12\n", "--cost", "none")
    assert texts(browser, "#leaders .first th") == ["a", "b"]
    assert set(texts(browser, ".limits")) == {"First place is shared at this weight."}
    assert [text[0] == "~" for text in texts(browser, "#leaders .stack span")].count(True) == 1
    assert texts(browser, "#ratings td small") == ["estimated"]
    find(browser, "#w0").send_keys(Keys.RIGHT, Keys.LEFT)
    assert texts(browser, "#status") == ["Under your weights, a, b share first place."]
