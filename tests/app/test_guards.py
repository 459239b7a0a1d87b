"""Each guard, against a server that these tests start."""

import ast
import os
import re
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

import ifsclust as ic
import ifsclust_cli.app
from tests.app.driving import Client, started

BIDS = "bids.csv", b"bid,price (cost),quality\nAcme,100,good\nBrin,80,fair\nCora,120,poor\n"


def test_it_prints_one_address_with_a_token(address):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)


@pytest.mark.parametrize("token", ["", "token=", "token=wrong", "token=%C3%A9"])
def test_no_address_answers_without_the_token(client, token):
    client.open(BIDS)
    pages = map(client.at, ("check", "report", "download/table", "download/toml"))
    for page in client.home, "/static/app.css?token=", "/job?token=", *pages:
        response = client.send(re.sub(r"token=[\w-]*", token, page))
        assert response.status == 403
        assert "Acme" not in response.text
    assert client.send(f"/quit?{token}", "POST").status == 403


def test_another_host_or_origin_is_refused(client):
    port = urlsplit(client.home).port
    assert client.send(client.home, Host=f"localhost:{port}").status == 200
    assert client.send(client.home, Origin=f"http://127.0.0.1:{port}").status == 200
    for host in f"example.test:{port}", "127.0.0.1:1", "127.0.0.1":
        assert client.send(client.home, Host=host).status == 403
    for origin in "http://example.test", "null", "http://127.0.0.1:1":
        assert client.post(client.home, {"Origin": origin}, example="suppliers.csv").status == 403


def test_nothing_is_cached_and_no_cookie_is_set(client):
    for response in client.open(BIDS), client.send(client.at("download/table")):
        assert response.getheader("Cache-Control") == "no-store"
        assert response.getheader("Set-Cookie") is None
        assert "default-src 'self'" in response.getheader("Content-Security-Policy")
    policy = client.send(client.at("report")).getheader("Content-Security-Policy")
    assert policy.startswith("sandbox allow-scripts;")


def test_an_upload_over_the_stated_limit_is_refused_unread(client):
    assert "up to 100 MB" in client.send(client.home).text
    headers = {"Content-Length": "100000001", "Content-Type": "multipart/form-data; boundary=x"}
    response = client.send(client.home, "POST", **headers)
    assert (response.status, "up to 100 MB" in response.text) == (413, True)


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("terms", "term,mu,nu\ngood,0.1,0.8\nfair,0.5,0.4\npoor,0.9,0.1\n"),
        ("weights", ",price,quality\nprice,1,9\nquality,,1\n"),
    ],
)
def test_a_path_in_the_settings_is_found_only_among_the_uploads(client, tmp_path, key, text):
    (path := tmp_path / "own.csv").write_text(text)
    settings = "run.toml", f"{key} = '{path}'".encode()
    refused = client.open(BIDS, settings)
    assert (refused.status, "need own.csv" in refused.text) == (422, True)
    client.open(BIDS)
    assert client.leaders()[0][0] == "Acme"
    client.open(BIDS, settings, path)
    assert client.leaders()[0][0] == {"terms": "Cora", "weights": "Brin"}[key]


def test_no_form_names_a_path(client, examples):
    terms = str(examples / "terms.csv")
    assert client.post(client.home, example=str(examples / "cars.csv")).status == 422
    client.open(("../../bids.csv", BIDS[1]))
    assert '<span class="file">bids.csv<' in client.page
    assert "need terms.csv" in client.post(change="reading", terms=terms, missing="").text
    refused = client.open(BIDS, ("run.toml", b'report = "page.html"'))
    assert (refused.status, "on the command line" in refused.text) == (422, True)


def test_users_text_stays_text(client):
    odd = '<img src=x onerror="alert(1)">'
    quoted = odd.replace('"', '""')
    rows = f'bid,"{quoted} (cost)",q\n"{quoted}",1,good\nb,2,fair\nc,3,poor\n'
    client.open(("<i>.csv", rows.encode()))
    assert client.leaders()[0][0] == odd
    views = "check", "line=row+2", "how=typed", "how=order", "how=pairs", "decide"
    for view in views:
        step = {"line": "check", "how": "weigh"}.get(view.partition("=")[0], view)
        response = client.send(f"{client.at(step)}&{view}")
        assert response.status == 200
        assert "<img" not in response.text
        assert "<i>.csv" not in response.text


def test_it_listens_on_loopback_and_leaves_nothing_on_disk(tmp_path, run):
    (work := tmp_path / "work").mkdir()
    (table := tmp_path / BIDS[0]).write_bytes(BIDS[1])
    # This stands for the browser, and notes the address that it is given.
    (browser := tmp_path / "browser.py").write_text(
        "import pathlib, sys; pathlib.Path(__file__).with_name('opened').write_text(sys.argv[1])"
    )
    env = os.environ | {"TMPDIR": str(work), "BROWSER": f"{sys.executable} {browser} %s"}
    with started(table, cwd=work, env=env) as (process, address):
        client, port = Client(address), urlsplit(address).port
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr for each in sockets if each.status == "LISTEN"} == {("127.0.0.1", port)}
        taken = run("app", "--port", port, "--no-browser")
        assert (taken.exit_code, "is not free" in taken.stderr) == (1, True)

        for _ in range(600):
            if (opened := tmp_path / "opened").exists() and opened.read_text():
                break
            time.sleep(0.05)
        assert "Acme" in client.send(opened.read_text()).text
        assert client.send(opened.read_text()).status == 403

        assert client.send(client.at("download/xlsx")).content.startswith(b"PK")
        assert list(work.iterdir()) == []
        assert "has closed" in client.post(f"/quit?{urlsplit(address).query}").text
        assert process.wait(30) == 0
    assert list(work.iterdir()) == []


def test_the_app_uses_only_the_librarys_public_names():
    files = Path(ifsclust_cli.app.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert not {module for module in modules if module.split(".")[0] == "ifsclust"}
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    used = {node.attr for node in attributes if ast.unparse(node.value) == "ic"}
    assert "rank" in used
    assert used <= set(ic.__all__)
