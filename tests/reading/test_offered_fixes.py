"""Every option that a refusal offers makes the table readable."""

import re
import shlex
from pathlib import Path

import pytest

import ifsclust as ic
from tests.tables import read, workbook

CASES = Path(__file__).parents[1] / "cases"
GRID = "Look [Arlo],Look [Brin],Feel [Arlo],Feel [Brin]"
REFUSED = [
    "Attribute,Arlo,Brin,Coda / grip,1,2,3 / finish,4,5,7",
    "Supplier,Arlo,Brin,Coda / Price,1,2,3 / Quality,4,5,7",
    "What,Weight,Arlo,Brin / grip,0.4,2,3 / finish,0.6,5,7",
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
    "fund,1Y,3Y / a,4%,2% / b,3%,4% / c,5%,1%",
    "name,x,y / a,1,2 / b,3,4 /  / part,u,v / p,5,6 / q,7,8",
    "name,x,Quality / a,1,Top notch / b,3,So-so / c,5,Top notch",
    "name,x,Fit,Look / a,1,Exceeds,A / b,3,Meets,C / c,5,Meets,B / d,2,Below,B",
    "Criterion,Weight,Arlo,Brin / grip,30%,4 (1.2),3 (0.9) / fit,70%,3 (2.1),5 (3.5)",
    "Criterion,Weight,Arlo,Brin / grip,60%,1,2 / Hosting,40%,Cloud,Own",
    ",spend,visits / c1,5,3 / c2,1,2 / c3,3,3",
    "rater,x / Ann,1 / Bob,2 / Ann,3",
    workbook({"S": [["Criterion", "Arlo", "Brin"], ["grip", 1, "tbc"], ["fit", 2, 3]]}),
]
_VALUE = r"(?:'[^']*'|(?<=--decimal )[.,]|[\w:-]+(?:,[\w-]+)*)"
_OPTION = rf"--(?!terms)[a-z]+ (?!file|COLS|or\b){_VALUE}"


def ranked(content, options):
    return ic.rank(read(content, **options), cost="none", assume=True)


def offers(message):
    """Each run of options in a message, as keywords."""
    for run in re.findall(rf"{_OPTION}(?: {_OPTION})*", message):
        parts, options = shlex.split(run), {}
        for flag, value in zip(parts[::2], parts[1::2], strict=True):
            name = flag.removeprefix("--")
            options[name] = [options[name], value] if name in options else value
        yield {k: int(v) if k == "header" else _flat(v) for k, v in options.items()}


def _flat(value):
    return value if isinstance(value, str) else ",".join(map(_flat, value))


def refusal(content):
    try:
        ranked(content, {})
    except ic.InputError as error:
        return str(error)
    return None


def check_offers(content, message):
    found = list(offers(message))
    # One option settles one line's fault, so several faults are only mended by one for all.
    for options in found[-1:] if "pass --header" in message else found:
        assert len(ranked(content, options).table) > 1, options
    return len(found)


@pytest.mark.parametrize("content", REFUSED, ids=range(len(REFUSED)))
def test_each_offer_works(content):
    message = refusal(content)
    assert message
    assert check_offers(content, message)


def test_each_offer_works_on_the_cases():
    paths = [*(CASES / "tables").iterdir(), CASES / "grouping/dont_know_code_99.csv"]
    stops = {path: message for path in paths if (message := refusal(path.read_bytes()))}
    assert len(stops) == 5
    assert sum(check_offers(path.read_bytes(), message) for path, message in stops.items()) >= 9
