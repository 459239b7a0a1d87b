"""The sliders rank the items again, as the command does."""

import json

import pytest
from selenium.webdriver import Keys

from tests.report.browser.driving import (
    PHONE,
    activity,
    by_command,
    find,
    ranked_by_command,
    shown,
    standings,
    texts,
    visit,
)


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
