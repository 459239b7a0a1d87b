"""Starting the app as a user would, and driving it over HTTP or in a browser."""

import html
import http.client
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urljoin, urlsplit

from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from werkzeug.datastructures import MultiDict
from werkzeug.test import encode_multipart


@contextmanager
def started(*arguments, **popen):
    """The app's process, and the address that it printed."""
    command = [sys.executable, "-m", "ifsclust_cli", "app", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()


class Client:
    """Sends what the app's script sends, and follows redirects."""

    def __init__(self, address):
        self.home = self.address = address

    def send(self, address, method="GET", body=None, **headers):
        url = urlsplit(address := urljoin(self.address, address))
        connection = http.client.HTTPConnection(url.netloc, timeout=120)
        connection.request(method, f"{url.path}?{url.query}", body, {"Job": "job", **headers})
        response = connection.getresponse()
        response.content, response.address = response.read(), address
        response.text = response.content.decode(errors="replace")
        connection.close()
        if location := response.getheader("Location"):
            return self.send(location)
        return response

    def post(self, address="", headers=(), **fields):
        boundary, body = encode_multipart(MultiDict(fields))
        kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._keep(self.send(address, "POST", body, **kind, **dict(headers)))

    def open(self, *files):
        """Each file is a path, or a name with its bytes."""
        from io import BytesIO

        from werkzeug.datastructures import FileStorage

        named = [x if isinstance(x, tuple) else (x.name, x.read_bytes()) for x in files]
        return self.post(self.home, file=[FileStorage(BytesIO(raw), name) for name, raw in named])

    def at(self, step):
        """The address of another step or a download, at the present version."""
        return re.sub(r"/(check|weigh|decide)\?", f"/{step}?", self.address)

    def go(self, step):
        return self._keep(self.send(self.at(step)))

    def _keep(self, response):
        if response.status == 200:
            self.address, self.page = response.address, response.text
        return response

    def choices(self):
        """The label and the value of each answer to the page's first open question."""
        form = re.search(r'(?s)question open">(.*?)</form>', self.page)
        found = re.findall(r'name="answer" value="(.*?)">\s*(.*)', form[1] if form else "")
        return {html.unescape(label): html.unescape(value) for value, label in found}

    def leaders(self):
        table = re.search(r'(?s)class="leaders">(.*?)</table>', self.page)
        rows = re.findall(r'"row">(.*?)</th><td>(.*?)</td>', table[1] if table else "")
        return [(html.unescape(name), float(score)) for name, score in rows]


class User:
    """Acts in a browser, and waits after each act until the app is at rest."""

    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.trim())"
        return self.browser.execute_script(script, selector)

    def until(self, condition):
        return WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition())

    def rest(self):
        self.until(lambda: self.browser.execute_script("return document.body.ariaBusy != 'true'"))

    def visit(self, address):
        self.browser.get(address)
        self.rest()

    def click(self, selector):
        self.find(selector).click()
        self.rest()

    def answer(self, words):
        path = f'//form[contains(@class, "open")]//button[contains(., "{words}")]'
        self.browser.find_element("xpath", path).click()
        self.rest()

    def type(self, selector, keys):
        self.find(selector).clear()
        self.find(selector).send_keys(keys)
        self.rest()

    def choose(self, selector, value):
        """Arrow keys would do it; a driver's click on an option sends no input event."""
        Select(menu := self.find(selector)).select_by_value(value)
        script = "arguments[0].dispatchEvent(new Event('input', {bubbles: true}))"
        self.browser.execute_script(script, menu)
        self.rest()
