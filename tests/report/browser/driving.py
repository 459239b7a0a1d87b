"""Starting a browser, and reading a report page in it."""

import base64
import json
import os
import shlex
import subprocess
from contextlib import chdir

from selenium import webdriver

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
DESKTOP, PHONE = 1200, 360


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
