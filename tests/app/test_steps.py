"""What the forms do, and that the command repeats it from the downloaded settings."""

import io
import json
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import openpyxl
import pytest

import ifsclust as ic
from ifsclust_cli.app.routes import Store
from ifsclust_cli.app.server import _app
from tests.app.driving import Client

VANS = (
    "vans.csv",
    b"van,price (cost),range (benefit),seats (benefit),trim\n"
    b"Ace,200,300,40,Deluxe\nBay,400,600,80,Basic\nCab,500,150,20,Plus\n",
)
TRIMS = ["Deluxe", "Plus", "Basic"]


@pytest.fixture
def repeated(client, run, tmp_path):
    """What the command gives for the table and the settings, as they are downloaded."""

    def repeat(goal="rank"):
        for kind in "table", "toml":
            (tmp_path / kind).write_bytes(client.send(client.at(f"download/{kind}")).content)
        result = run(goal, tmp_path / "table", "--config", tmp_path / "toml", "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return repeat


def answer(client, words):
    (value,) = (value for label, value in client.choices().items() if words in label)
    assert client.post(change="answer", answer=value).status == 200


def test_each_way_to_weigh_gives_the_scores_worked_out_by_hand(client, repeated):
    """Ace has 1, 1/2 and 1/2 of the points, and Bay has 1/2, 1 and 1."""
    client.open(VANS)
    client.go("weigh")
    names = ["price", "range", "seats"]
    pairs = {"first": ["price", "price", "range"], "second": ["range", "seats", "seats"]}
    ways = [
        ({"how": "typed", "weight": ["8", "1", "1"]}, 0.8),
        ({"how": "order"}, (1 + 1 / 2 + 1 / 3) / 3),
        ({"how": "pairs", "ratio": ["3", "3", "1"], **pairs}, 0.6),
        ({"how": "equal"}, 1 / 3),
    ]
    for form, price in ways:
        client.post(change="weights", name=names, **form)
        ace, bay = (1 + price) / 2, 1 - price / 2
        assert dict(client.leaders())["Ace"] == round(100 * ace, 1)
        assert repeated()["scores"][:2] == pytest.approx([ace, bay])
    client.post(change="weights", name=names, how="pairs", ratio=["9", "1", "9"], **pairs)
    assert "contradict each other" in client.page


def test_a_criterion_that_is_left_out_takes_its_weight_and_scale_along(client, repeated):
    client.open(VANS)
    client.post(change="weights", how="typed", name=["price", "range", "seats"], weight=[*"118"])
    client.post(change="scale", field="seats", rule="marks", end=["0", "100"])
    assert dict(client.leaders())["Ace"] == 10 + 5 + 32
    client.post(change="role", line="column D", field="seats", role="describes")
    assert dict(client.leaders())["Ace"] == 75
    client.post(change="direction", field="range", direction="cost")
    assert client.leaders() == [("Ace", 75), ("Cab", 70), ("Bay", 37.5)]
    client.post(change="direction", field="range", direction="benefit")
    assert repeated()["scores"] == pytest.approx([0.75, 0.75, 0.325])


def test_downloaded_settings_open_again_and_can_be_changed(client):
    client.open(VANS)
    client.post(change="role", line="row 3", role="ignored")
    client.post(change="words", line="column E", field="trim", role="criterion", name=TRIMS)
    before, settings = client.leaders(), client.send(client.at("download/toml")).content
    assert [name for name, _ in before] == ["Ace", "Cab"]
    # The row is found by its label, although another has come above it.
    client.open(
        (VANS[0], VANS[1].replace(b"Ace", b"New,500,150,20,Basic\nAce")), ("v.toml", settings)
    )
    assert [name for name, _ in client.leaders()] == ["Ace", "Cab", "New"]
    client.post(change="role", line="row 4", role="item", label="Bay")
    assert "Bay" in dict(client.leaders())


def test_a_new_area_is_not_held_up_by_the_role_of_a_row_outside_it(client):
    client.open(VANS)
    client.post(change="role", line="row 4", role="ignored")
    client.post(change="area", area="A1:D3", sheet="")
    assert "2 items, 3 criteria" in client.page


def test_a_must_have_that_spoils_the_table_is_refused(client):
    client.open(VANS)
    client.go("weigh")
    refused = client.post(change="require", column="price", sign="<=", value="1")
    assert (refused.status, "No item meets" in refused.text) == (422, True)
    client.post(change="require", column="price", sign="<=", value="450")
    client.post(change="exclude", item="Ace", reason="late")
    assert client.leaders() == [("Bay", 100)]
    client.post(change="remove", entry="exclude Ace=late")
    assert len(client.leaders()) == 2


def test_the_tender_shows_each_question_on_its_sheet_and_notes_in_whole_words(client, cases):
    client.open(cases / "awards/tender.xlsx")
    answer(client, "6 sheets")
    answer(client, "less is better")
    assert "No bid" in client.page
    assert 'aria-current="page">Pricing' in client.page
    answer(client, "Leave")
    assert "Took the criteria&#39;s weights from" in client.page
    assert "unless" not in client.page


def test_classes_gather_conditions_and_keep_the_rest_last(client, repeated):
    client.open(VANS)
    client.go("decide")
    client.post(change="goal", goal="classify")
    for name, column, value in (
        ("Rest", "price", ""),
        ("Top", "range", "300"),
        ("Top", "seats", "50"),
    ):
        client.post(change="add_class", name=name, column=column, sign=">=", value=value)
    settings = tomllib.loads(client.send(client.at("download/toml")).text)
    assert settings["classes"] == ["Top: range >= 300, seats >= 50", "Rest"]
    assert [group["size"] for group in repeated("classify")["groups"]] == [1, 2]


def test_items_that_span_rows_are_put_right_by_clicks(client, cases, repeated):
    client.open(cases / "sheets" / "item_spans_rows.xlsx")
    client.post(change="role", line="row 8", role="ignored")
    for letter in "BC":
        client.post(change="role", line=f"column {letter}", role="ignored")
    answer(client, "by its first row")
    client.post(change="directions", name=["Difficulty", "Price", "Novelty"])
    answer(client, "as they were read")
    assert repeated()["items"] == ["Door chime", "Soil probe", "Cat feeder"]


def test_a_block_for_each_item_is_put_right_by_a_click_and_its_words(client, cases):
    client.open(cases / "sheets" / "block_per_item_ru.csv")
    client.post(change="role", line="row 13", role="end")
    client.post(change="reading", terms="Высокий, Средний, Низкий", missing="")
    assert "2 items, 3 criteria, 2 evaluators" in client.page


def test_the_blank_scorecard_ranks_once_it_is_filled_in(client):
    blank = client.send(client.home.replace("/?", "/scorecard.xlsx?")).content
    book = openpyxl.load_workbook(io.BytesIO(blank))
    for row, bids in enumerate([(100, 200, 400), (5, 10, 8), (10, 5, 8), (10, 10, 8)], 2):
        for column, bid in enumerate(bids, 4):
            book.active.cell(row, column, bid)
    book.save(filled := io.BytesIO())
    client.open(("scorecard.xlsx", filled.getvalue()))
    assert client.leaders() == [("Bidder A", 85), ("Bidder B", 70), ("Bidder C", 58)]


@pytest.mark.parametrize("example", ["cleaning-bids.csv", "suppliers.csv"])
def test_an_example_needs_no_answer(client, example):
    client.post(client.home, example=example)
    assert len(client.leaders()) >= 4
    assert "question open" not in client.page


def test_a_long_sheet_shows_in_part_and_its_grouping_can_be_cancelled(client):
    cells = np.random.default_rng(0).integers(1000, size=(5000, 6))
    rows = (f"n{k}," + ",".join(map(str, row)) for k, row in enumerate(cells))
    client.open(("long.csv", "\n".join(["name,a,b,c,d,e,f", *rows]).encode()))
    assert "4,896 rows are not shown" in client.page
    assert ("n4999" in client.page, "n2500" in client.page) == (True, False)

    client.go("decide")
    work = ThreadPoolExecutor(1).submit(client.post, change="goal", goal="cluster")
    watcher, job = Client(client.home), client.home.replace("/?", "/job?")
    while not work.done() and not watcher.send(job).text:
        pass
    watcher.send(job, "DELETE")
    assert isinstance(work.exception(), ConnectionError)
    assert client.go("check").status == 200


@pytest.mark.parametrize("stage", ["open_book", "read_table", "rank"])
def test_cancel_stops_any_stage_and_the_app_goes_on(stage, monkeypatch):
    app = _app(Store(), 1, "t", [])
    begun, give_up = threading.Event(), threading.Event()

    def endless(*_, **__):
        begun.set()
        while not give_up.is_set():
            pass

    def send(method, path, **more):
        address = f"http://localhost:1{path}?token=t"
        return app.test_client().open(
            address, method=method, headers={"Job": "a"}, follow_redirects=True, **more
        )

    example = {"example": "cleaning-bids.csv"}
    with monkeypatch.context() as patch:
        patch.setattr(ic, stage, endless)
        work = ThreadPoolExecutor(1).submit(send, "POST", "/", data=example)
        try:
            assert begun.wait(30)
            send("DELETE", "/job")
            assert isinstance(work.exception(30), SystemExit)
        finally:
            give_up.set()
    assert "Ranking so far" in send("POST", "/", data=example).text


def test_a_saved_file_of_weights_is_found_from_the_settings_folder(run, tmp_path, monkeypatch):
    (tmp_path / VANS[0]).write_bytes(VANS[1])
    (tmp_path / "w.csv").write_text(",price,range,seats\nprice,1,3,3\nrange,,1,1\nseats,,,1\n")
    (tmp_path / "runs").mkdir()
    monkeypatch.chdir(tmp_path)
    run("rank", VANS[0], "--weights", "geometric-mean:w.csv", "--save-config", "runs/a.toml")
    assert 'weights = "geometric-mean:../w.csv"' in (tmp_path / "runs/a.toml").read_text()
    monkeypatch.chdir(tmp_path.parent)
    result = run("rank", tmp_path / VANS[0], "--config", tmp_path / "runs/a.toml", "--json")
    assert json.loads(result.stdout)["scores"][:2] == pytest.approx([0.8, 0.7])


def test_a_price_line_that_is_left_out_leaves_the_sum_of_the_others(client, cases, repeated):
    client.open(cases / "awards/tender.xlsx")
    for words in "6 sheets", "less is better", "Leave":
        answer(client, words)
    client.post(change="role", line="Pricing!row 4", role="ignored", label="Mobilisation")
    # Without mobilisation, Delta Clean asks 246,000 and Alpha 470,000. Alpha's marks earn 46.3.
    alpha = 46.3 + 40 * 246 / 470
    assert dict(client.leaders())["Alpha FM"] == pytest.approx(alpha, abs=0.1)
    result = repeated()
    score = result["scores"][result["items"].index("Alpha FM")]
    assert 100 * score == pytest.approx(alpha, abs=0.1)


def test_naming_a_group_does_not_group_again(monkeypatch):
    monkeypatch.setattr(ic, "cluster", cluster := Mock(wraps=ic.cluster))
    browser, address = _app(Store(), 1, "t", []).test_client(), "http://localhost:1/?token=t"
    forms = [
        {"example": "suppliers.csv"},
        {"change": "goal", "goal": "cluster"},
        {"change": "names", "group": "G1", "label": "Premium"},
        {"change": "names", "group": "G1", "label": ""},
        {"change": "count", "c": "2"},
    ]
    seen = []
    for form in forms:
        page = browser.post(address, data=form, headers={"Job": "a"}, follow_redirects=True)
        address = page.request.url.replace("/check?", "/decide?")
        seen.append(("Premium" in page.text, cluster.call_count))
    assert seen == [(False, 0), (False, 1), (True, 1), (False, 1), (False, 2)]
