"""From the first screen to the downloads, in Chromium, against a server that the tests start."""

import json
import re
import shlex
from contextlib import chdir

import openpyxl
import pytest
from selenium.webdriver import ActionChains, Keys

from tests.app.driving import User
from tests.report.browser.driving import chromium


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program) as driver:
        driver.set_window_size(1366, 900)
        yield driver


@pytest.fixture
def user(browser, address, tmp_path):
    """On the first screen. Afterwards, nothing may have been logged or asked of another host."""
    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    (user := User(browser)).visit(address)
    yield user
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls, home = {each["request"]["url"] for each in sent}, address.partition("?")[0]
    assert len(urls) > 5
    assert not [url for url in urls if not url.startswith((home, "data:", f"blob:{home}"))]


def choose_file(user, path):
    user.find("#file").send_keys(str(path))
    user.rest()


def downloaded(user, folder, kind):
    path = folder / user.find(f"#get-{kind}").get_attribute("download")
    user.click(f"#get-{kind}")
    user.until(lambda: path.exists() and path.stat().st_size)
    return path


def cells_of(path):
    book = openpyxl.load_workbook(path)
    return {sheet.title: list(sheet.values) for sheet in book}


def repeated(user, run, folder):
    """The shown command's result. Its workbook and its page's figures must equal the app's."""
    _, workbook, page = (downloaded(user, folder, kind) for kind in ("toml", "xlsx", "html"))
    words = shlex.split(user.find("#command").get_attribute("textContent"))[1:]
    with chdir(folder):
        result = run(*words, "--json", "--out", "again.xlsx", "--report", "again.html")
    assert result.exit_code == 0, result.output
    assert cells_of(workbook)["items"] == cells_of(folder / "again.xlsx")["items"]
    headers = (
        re.search(r"(?s)<h1.*?</h1>", each.read_text("utf-8"))[0]
        for each in (page, folder / "again.html")
    )
    assert len(set(headers)) == 1
    return json.loads(result.stdout)


def report_text(user, selector):
    user.browser.switch_to.frame(user.find("iframe"))
    try:
        return user.until(lambda: user.texts(selector))
    finally:
        user.browser.switch_to.default_content()


def test_the_tender_by_keyboard(user, run, cases, tmp_path):
    (tender := tmp_path / "tender.xlsx").write_bytes((cases / "awards/tender.xlsx").read_bytes())
    choose_file(user, tender)
    while user.texts(".question.open"):
        ActionChains(user.browser).send_keys(Keys.TAB, Keys.ENTER).perform()
        user.rest()
    user.find("#row-1").send_keys(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    user.rest()
    assert user.texts("#line h2") == ["Row 4: 1.1 Methodology"]
    assert user.browser.switch_to.active_element == user.find("#role")
    for _ in "weigh", "decide":
        user.find("#next").send_keys(Keys.ENTER)
        user.rest()
    assert report_text(user, "h1") == ["Delta Clean ranks first"]
    result = repeated(user, run, tmp_path)
    scores = dict(zip(result["items"], result["scores"], strict=True))
    assert scores["Delta Clean"] == pytest.approx(0.7195, abs=5e-5)
    assert scores["Bravo Services"] == pytest.approx(0.6803, abs=5e-5)
    assert scores["Evergreen"] is scores["Fenwick & Co"] is None


def test_what_is_on_the_screen_counts_when_the_user_moves_on(user, browser, cases):
    choose_file(user, cases / "awards/tender.xlsx")
    while user.texts(".question.open"):
        user.click(".question.open button")
    user.click("#next")
    assert user.texts("#column option")[:2] == ["Overall score, in %", "Score on Technical, in %"]
    user.choose("#column", "1.2 Staffing")
    assert user.find("#value").get_attribute("placeholder") == "as in the sheet"

    # An entry that is refused, or half filled in, keeps the user on the step.
    user.type("#value", "99")
    user.click("#next")
    assert "No item meets" in user.find("#alert").text
    assert ["422" in entry["message"] for entry in browser.get_log("browser")] == [True]
    user.choose("#column", "Technical")
    assert user.find("#value").get_attribute("placeholder") == "such as 60"
    user.type("#value", "60")
    user.type("#item", "Alpha FM")
    user.click("#how-typed")
    assert user.find("#item").get_attribute("value") == "Alpha FM"
    user.click("#next")
    assert "Finish this entry" in user.find("#alert").text
    user.find("#item").clear()
    user.click("#step-decide")
    # Without Delta Clean, Alpha has 46.3 + 40 * 465 / 488 points, and Bravo 49.6 + 40 * 465 / 545.
    assert report_text(user, "h1") == ["Alpha FM ranks first"]


def test_a_tick_and_an_unchanged_order_count(user):
    user.type("#cells", "van,load,noise\nAce,300,160\nBay,600,640\nCab,150,320")
    user.click("#use-cells")
    user.click("[name=cost][value=noise]")
    user.click("#next")
    assert user.texts(".shares th") == ["load", "noise\nless is better"]
    user.click("#how-order")
    user.click("#step-check")
    # An order of two gives 3/4 and 1/4. Bay has all the points for load, and 1/4 for noise.
    assert user.texts(".leaders td:last-child")[:2] == ["81.3", "62.5"]


def test_a_messy_workbook_is_corrected_with_the_mouse(user, run, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Van tender, spring"])
    sheet = book.create_sheet("Offers")
    for row in (
        ["Offers received"],
        [],
        ["Van", "Price", "Range", "Noise", "Bay no", "Staff guess"],
        ["Ace", 20000, 300, 160, 117, 520],
        ["Bay", 40000, 600, 320, 342, 140],
        ["Cab", 50000, 150, 640, 229, 710],
        ["Our old van", 10000, 600, 160, 405, 330],
    ):
        sheet.append(row)
    book.save(tmp_path / "vans.xlsx")
    choose_file(user, tmp_path / "vans.xlsx")

    first, last = (user.find(f"tr:has(#row-{r}) td:nth-of-type({c})") for r, c in ((3, 1), (6, 5)))
    ActionChains(user.browser, 20).click_and_hold(first).move_to_element(last).release().perform()
    assert user.find("#area").get_attribute("value") == "A3:E6"
    user.click("#choosing .primary")
    user.click("#column-E")
    user.choose("#role", "ignored")
    assert user.texts("#column-E")[0].endswith("Left out")
    user.click(".question .if-ticked")
    user.click("tr:has(#row-4) td:nth-of-type(4)")
    user.click("#benefit")
    user.click("#cost")
    assert user.texts(".leaders td:last-child") == ["83.3", "66.7", "30.0"]
    user.click("#undo")
    assert user.find("#benefit").is_selected()
    user.click("#cost")

    user.click("#next")
    user.click("#how-order")
    user.click("[aria-label='Move Range up']")
    assert user.texts(".leaders th")[0] == "Bay"
    user.click("#how-typed")
    for number, weight in enumerate(["20", "70", "10"], 1):
        user.find(f"#weight-{number}").send_keys(Keys.CONTROL, "a", Keys.NULL, weight)
    user.click("#next")
    assert repeated(user, run, tmp_path)["scores"] == pytest.approx([0.65, 0.85, 0.28])


def test_pasted_cells_are_grouped_and_named(user, run, tmp_path):
    rows = ["供应商\t价格 (cost)\t质量 (benefit)"]
    rows += [f"厂{k}\t{1000 + 900 * (k % 3) + 7 * k}\t{200 + 300 * (k % 3) - k}" for k in range(12)]
    paste = (
        "const data = new DataTransfer(); data.setData('text/plain', arguments[0]);"
        "document.dispatchEvent(new ClipboardEvent('paste', {clipboardData: data}))"
    )
    user.browser.execute_script(paste, "\n".join(rows))
    user.click("#use-cells")
    user.click("#step-decide")
    user.click("#goal-cluster")
    user.choose("#count", "3")
    user.type("#label-1", "<b>首选</b>")
    assert report_text(user, ".card h2")[0].endswith("<b>首选</b>")
    table, model = (downloaded(user, tmp_path, kind) for kind in ("table", "json"))
    result = repeated(user, run, tmp_path)
    assert [group["size"] for group in result["groups"]] == [4, 4, 4]
    assert result["groups"][0]["label"] == "<b>首选</b>"
    assert run("assign", model, table).exit_code == 0


def test_a_bad_file_back_reload_and_a_second_tab_lose_nothing(user, browser, tmp_path):
    (bad := tmp_path / "bad.xlsx").write_bytes(b"PK\x03\x04 and no more")
    choose_file(user, bad)
    assert "bad.xlsx is damaged" in user.find("#alert").text
    assert ["422" in entry["message"] for entry in browser.get_log("browser")] == [True]

    user.click("[value='cleaning-bids.csv']")
    own = user.texts(".leaders tr")
    user.click("#next")
    user.click("#equal")
    equal = user.texts(".leaders tr")
    assert own != equal

    first, address = browser.current_window_handle, browser.current_url
    browser.switch_to.new_window("tab")
    user.visit(address)
    user.click("#keep")
    assert user.texts(".leaders tr") == own
    browser.close()
    browser.switch_to.window(first)

    for move in browser.back, browser.refresh:
        move()
        user.until(lambda: user.texts(".sheet"))
        assert user.texts(".leaders tr") == equal


def value(user, selector):
    return user.find(selector).get_attribute("value")


def reloaded(user):
    user.browser.refresh()
    user.rest()


def test_a_reload_keeps_entries_that_were_not_sent(user, browser):
    cells = "van,load,noise\nAce,300,160\nBay,600,640\nCab,150,320"
    user.type("#cells", cells)
    reloaded(user)
    assert value(user, "#cells") == cells
    user.click("#use-cells")
    user.click("[name=cost][value=noise]")
    reloaded(user)
    assert user.find("[name=cost][value=noise]").is_selected()
    user.click("#next")
    user.choose("#column", "load")
    user.type("#value", "200")
    user.type("#reason", "Secret debts")
    for _ in range(2):
        reloaded(user)
        entered = [value(user, field) for field in ("#column", "#value", "#reason")]
        assert entered == ["load", "200", "Secret debts"]
    # A browser may write its storage to disk, so no entry may be there.
    stored = "return JSON.stringify([sessionStorage, localStorage, history.state])"
    assert "Secret" not in browser.execute_script(stored)
    user.click("#add")
    reloaded(user)
    assert (value(user, "#value"), user.texts(".leaders th")) == ("", ["Ace", "Bay"])
    user.find("#reason").clear()
    user.click("#step-open")
    assert value(user, "#cells") == ""


def test_back_sends_a_finished_entry_and_stays_for_an_unfinished_one(user, browser):
    user.click("[value='cleaning-bids.csv']")
    winner = user.texts(".leaders th")[0]
    user.click("#next")
    user.type("#item", winner)
    browser.back()
    user.until(lambda: "Finish this entry" in user.find("#alert").text)
    assert (value(user, "#item"), "/weigh?" in browser.current_url) == (winner, True)
    user.type("#reason", "Late")
    browser.back()
    user.until(lambda: user.texts(".sheet"))
    user.rest()
    assert winner not in user.texts(".leaders th")
    browser.forward()
    user.until(lambda: f"{winner}: Late" in user.texts("form.entry span"))
    assert value(user, "#item") == ""
