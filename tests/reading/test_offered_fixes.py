"""Every choice that a doubt offers works when its arguments are added to the command."""

import json

import pytest

from tests.tables import workbook

GRID = "Look [Arlo],Look [Brin],Feel [Arlo],Feel [Brin]"
REFUSED = [
    "Attribute,Arlo,Brin,Coda / grip,1,2,3 / finish,4,5,7",
    "Supplier,Arlo,Brin,Coda / Price,1,2,3 / Quality,4,5,7",
    "Criterion,Arlo,Brin,Coda / grip,1,2,oops / finish,4,5,7",
    f"Timestamp,{GRID} / 2026-03-01,1,2,3,4 / 2026-03-02,2,2,5,4",
    f"Name,{GRID} / Ann,1,2,3,4 / Bob,2,2,5,4",
    "Timestamp,Which product do you use?,Fit / 1/3/26,A1,4 / 2/3/26,A2,3 / 3/3/26,A1,5",
    "who,what,criterion,score / "
    + " / ".join(f"{a},{b},{c},3" for a in ("Ann", "Bob") for b in ("p1", "p2") for c in "xy"),
    "Supplier,Criterion,Ann,Bob / Acme,Price,4,3 / Acme,Fit,2,5 / Brin,Price,3,3 / Brin,Fit,1,4",
    "Supplier,Category,Score / Acme,Price,4 / Acme,Fit,2 / Brin,Price,3 / Brin,Fit,1",
    "land,indicator,year,value / "
    + " / ".join(
        f"{a}x,{b},{c},{c % 7}" for a in "AB" for b in ("gdp", "pop") for c in (2020, 2021)
    ),
    "Timestamp,Rate [Acme],Rate [Brin] / 1/1/2026,4,3 / 2/1/2026,5,3",
    "name,x,, / a,1,2,3 / b,3,4,5",
    "name,x,y / a,1,2 / b,3,99 / c,5,1 / d,2,2",
    "name,x,y / a,1,2 / b,tbd,4 / c,5,1",
    "name,x,y / a,1,8GB / b,3,16GB / c,5,1TB",
    "name,x,y / a,1,(0.2 0.3) / b,3,(0.4 0.3) / c,5,later",
    "name,x,y / a,1,good / b,3,poor / c,5,god",
    "name,x, / a,1,2 / b,3,4",
    "name;x;y / a;1.299;2 / b;3.100;4",
    "name,x,y / a,1,2 / b,3,4 /  / part,u,v / p,5,6 / q,7,8",
    ",spend,visits / c1,5,3 / c2,1,2 / c3,3,3",
    workbook({"S": [["Criterion", "Arlo", "Brin"], ["grip", 1, "tbc"], ["fit", 2, 3]]}),
]


@pytest.mark.parametrize("content", REFUSED, ids=range(len(REFUSED)))
def test_each_choice_works(run, content):
    raw = content if isinstance(content, bytes) else content.replace(" / ", "\n").encode()
    stop = run("weights", "-", "--json", stdin=raw)
    doubts = json.loads(stop.stdout)["doubts"]
    assert (stop.exit_code, bool(doubts)) == (1, True)
    for choice in doubts[0]["choices"]:
        after = run("inspect", "-", "--json", *choice["arguments"], stdin=raw)
        found = json.loads(after.stdout)
        assert (after.exit_code, len(found["items"]) > 1) == (0, True), choice
        assert doubts[0]["question"] not in [doubt["question"] for doubt in found["doubts"]]
