"""Finding items, and choosing one or two for the panel."""

from decimal import Decimal

import pytest
from selenium.webdriver import ActionChains, Keys

import ifsclust as ic
from tests.report.browser.driving import (
    DESKTOP,
    PHONE,
    find,
    ranked_by_command,
    report,
    search,
    texts,
    visit,
)


@pytest.mark.parametrize(("width", "size"), [(DESKTOP, "wide"), (PHONE, "narrow")])
def test_a_dot_on_the_map_chooses_its_item(browser, pages, width, size):
    visit(browser, pages["cars"], width)
    # The last group has one car, and the marker of that group is the only one in its color.
    dot = find(browser, f"#map .{size} use[style*='fill: {ic.group_color(2)}']")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", dot)
    ActionChains(browser).move_to_element(dot).click().perform()
    assert texts(browser, "#chosen h2") == ["y5"]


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
