"""Lists of transactions, against polars' own group-by and by hand."""

import io
import json
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from tests.tables import cells, read


@pytest.mark.parametrize("seed", range(4))
def test_a_roll_up_agrees_with_polars(seed):
    rng, count = np.random.default_rng(seed), 300
    lines = pl.DataFrame(
        {
            "Invoice": 5000 + rng.permutation(count),
            "Date": [date(2026, 1, 1) + timedelta(int(d)) for d in rng.integers(400, size=count)],
            "Customer": [f"c{k}" for k in rng.integers(60, size=count)],
            "Qty": rng.integers(1, 9, count),
            "Unit price": pl.Series(rng.uniform(1, 90, count).round(2)).scatter([3, 8], None),
            "Amount": rng.normal(100, 90, count).round(2),
            "Rating": rng.integers(1, 6, count),
        }
    )
    expected = lines.group_by("Customer", maintain_order=True).agg(
        pl.len().alias("Lines"),
        (lines["Date"].max() - pl.col("Date").max()).dt.total_days().alias("Days since Date"),
        pl.col("Qty", "Amount").sum(),
        pl.col("Unit price", "Rating").mean(),
    )
    if seed % 2:
        table = ic.DecisionTable.from_frame(lines, roll_up="Customer")
    else:
        table = ic.read_table(io.BytesIO(lines.write_csv().encode()), roll_up="Customer")
    assert table.items == tuple(expected["Customer"])
    assert cells(table) == {
        column.name: pytest.approx(column.to_list()) for column in expected.drop("Customer")
    }


LINES = (
    "Client;Day;Region;Product;Spend;Late;Service / Acme;31.01.2026;North;a;1.200,50 €;yes;good / "
    "Brin;02.02.2026;South;a;;no;bad / ACME ;03.02.2026;North;b;99,50 €;no;good / "
    ";05.02.2026;East;b;7,00 €;no;fair / Cora;04.02.2026;East;c;1,25 €;no;fair"
)


def test_cells_are_read_as_people_type_them():
    table = read(LINES, roll_up=["Client", "Product=distinct"])
    assert [name.lower() for name in table.items] == ["acme", "brin", "cora"]
    found = cells(table)
    assert found.pop("Service")[0] == (0.7, 0.2)
    assert found == {
        "Lines": [2, 1, 1],
        "Days since Day": [2, 3, 1],
        "Distinct Product": [2, 1, 1],
        "Spend": [1300, None, 1.25],
        "Late": [50, 0, 0],
    }
    assert table.criteria[3].unit == "€"
    assert table.descriptions["Region"].to_list() == ["North", "South", "East"]
    assert "Left out 1 line with no 'Client'." in table.notes


def test_a_rule_can_be_changed_in_the_saved_reading():
    stored = read(LINES, roll_up="Client").as_read.to_dict()
    stored["roll_up"]["columns"]["Spend"]["rule"] = "max"
    table = read(LINES, reading=ic.Reading.from_dict(json.loads(json.dumps(stored))))
    assert cells(table)["Spend"] == [1200.5, None, 1.25]


def test_dates_that_could_be_read_two_ways_are_asked_about():
    text = "Client,Day,Spend / a,01/02/2026,5 / b,03/02/2026,7 / a,01/01/2026,1"
    with pytest.raises(ic.InputError, match="which comes first") as caught:
        read(text, roll_up="Client")
    choices = caught.value.doubts[0].choices
    days = [read(text, roll_up=["Client", c.keywords["roll_up"]]) for c in choices]
    assert [cells(table)["Days since Day"] for table in days] == [[2, 0], [59, 0]]


@pytest.mark.parametrize(
    ("text", "roll_up", "message"),
    [
        (LINES, "Clint", "Did you mean 'Client'"),
        (LINES, ["Client", "Spend=total"], "Unknown rule"),
        (LINES, ["Client", "Region=sum"], "cannot take the rule"),
        (LINES, ["Client", "Region"], "one column"),
        (LINES.replace("99,50 €", "lots"), "Client", "row 4 has 'lots'"),
        (LINES.replace("04.02.2026", "44.02.2026"), "Client", "row 6 has '44.02.2026'"),
    ],
)
def test_bad_input_names_its_own_line(text, roll_up, message):
    with pytest.raises(ic.InputError, match=message):
        read(text, roll_up=roll_up)


def test_repeated_names_are_asked_about(run, examples, tmp_path):
    path, model = examples / "segments" / "transactions.csv", tmp_path / "model.json"
    for asked in (run("cluster", path, "--id", "Customer"), run("cluster", path)):
        assert asked.exit_code == 1
        assert "--roll-up Customer" in asked.stderr
    assert len(ic.read_table(path, id="Customer", layout="rows")) == 1216
    options = "--id", "Customer", "--roll-up", "Customer", "--roll-up", "Qty=max"
    saved = json.loads(run("cluster", path, *options, "--c", 3, "--save", model, "--json").stdout)
    assert len(saved["items"]) == 200
    assert json.loads(run("assign", model, path, "--json").stdout)["labels"] == saved["labels"]


def test_a_catalogue_with_a_few_repeated_names_is_not_asked_about():
    assert len(read("name,price / a,1 / b,2 / a,3 / c,4", id="name")) == 4


def test_a_database_export_gets_the_usual_rules():
    text = (
        "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Discount,LineTotal / "
        "536365,71053,6,12/1/2010 8:26,3.50,17850,10%,21 / "
        "536365,84406,8,12/1/2010 8:26,2.50,17850,0%,20 / "
        "536366,71053,2,12/13/2010 9:01,3.25,13047,5%,6.5 / "
        "536367,22633,1,12/20/2010 10:03,1.00,12583,0%,1 / "
        "Total,,17,,,,,48.5"
    )
    table = read(text, roll_up="CustomerID")
    assert table.items == ("17850", "13047", "12583")
    assert cells(table) == {
        "Distinct InvoiceNo": [1, 1, 1],
        "Quantity": [14, 2, 1],
        "Days since InvoiceDate": [19, 7, 0],
        "UnitPrice": [3, 3.25, 1],
        "Discount": [5, 5, 0],
        "LineTotal": [41, 6.5, 1],
    }


ORDERS = pl.DataFrame(
    {
        "InvoiceNo": [71, 71, 72, 73, 73, 73, 74, 75, 75, 76, 76, 76],
        "Date": [date(2026, 1, day) for day in (1, 1, 2, 3, 3, 3, 4, 5, 5, 6, 6, 6)],
        "CustomerID": [11, 11, 11, 25, 25, 25, 38, 38, 38, 38, 38, 38],
        "SKU": [f"SKU-{k}" for k in (1, 2, 1, 1, 2, 3, 4, 1, 2, 1, 2, 4)],
        "Quantity": [1, 2, 5, 1, 1, 3, 2, 1, 4, 2, 2, 1],
        "UnitPrice": [2.0, 4, 2, 2, 4, 1, 10, 2, 4, 2, 4, 10],
    }
)
SPEND = [20, 9, 60]


def test_an_order_total_on_every_line_is_asked_about():
    total = (pl.col("Quantity") * pl.col("UnitPrice")).sum().over("InvoiceNo")
    lines = ORDERS.with_columns(total.alias("Order Amount")).rename({"InvoiceNo": "Order ID"})
    with pytest.raises(ic.InputError, match="same on all lines") as caught:
        ic.DecisionTable.from_frame(lines, roll_up="CustomerID")
    once, each = (
        ic.DecisionTable.from_frame(lines, roll_up=["CustomerID", choice.keywords["roll_up"]])
        for choice in caught.value.doubts[0].choices
    )
    assert (cells(once)["Order Amount"], cells(each)["Order Amount"]) == (SPEND, [30, 27, 122])
    assert cells(once)["Distinct Order ID"] == [2, 1, 3]
    stored = ic.Reading.from_dict(once.reading.to_dict())
    assert cells(ic.DecisionTable.from_frame(lines, reading=stored)) == cells(once)


def test_orders_are_counted_and_spend_is_worked_out(tmp_path):
    result = ic.classify(ORDERS, ["A: Amount>=20", "B"], roll_up="CustomerID")
    found = cells(result.table)
    assert (found["Distinct InvoiceNo"], found["Amount"]) == ([2, 1, 3], SPEND)
    assert "Lines" not in found
    ORDERS.reverse()[:, ::-1].write_csv(path := tmp_path / "new.csv")
    assert ic.assign(result, path).labels.tolist() == [0, 1, 0]
    rules, use = ["CustomerID", "Spend=Quantity*UnitPrice"], "InvoiceNo,Date,Lines,Spend"
    table = ic.DecisionTable.from_frame(ORDERS, roll_up=rules, use=use)
    assert list(cells(table).values()) == [[3, 3, 6], [2, 1, 3], [4, 3, 0], SPEND]


def test_customers_and_products_are_both_offered_and_a_total_gets_shares():
    lines = ORDERS.with_columns(Total=pl.col("Quantity") * pl.col("UnitPrice"))
    with pytest.raises(ic.InputError) as caught:
        ic.cluster(lines, 2)
    offered = [choice.keywords for choice in caught.value.doubts[0].choices]
    assert offered[:2] == [{"roll_up": "CustomerID"}, {"roll_up": "SKU"}]
    result = ic.cluster(lines, 2, **offered[0])
    assert {name: sums.sum() for name, sums in result.totals.items()} == {"Total": 89}


def test_amounts_in_thousands_roll_up():
    table = read("Client,Spend / a,$1.5k / b,$7k / a,$2k", roll_up="Client")
    assert cells(table)["Spend"] == [3.5, 7]
