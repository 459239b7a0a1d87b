"""The doubts about directions: numbers that have none, and benefits that are named like a cost."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import sampled_rows
from ifsclust.doubts import Choice, Doubt
from ifsclust.errors import listed
from ifsclust.reading.guess.words import spaced
from ifsclust.text.labels import fold
from ifsclust.values import Floats

TOPIC = "directions"

# Amounts of which less is usually better. Such a word only puts a choice first.
COST_WORDS = (
    r"\b(?:price|cost|fee|spend|expense|tco|rent|time|delay|transit|downtime|latency|distance|emission"
    r"|defect|error|failure|complaint|return|incident|deliverie"
    r"|prix|co[uû]t|tarif|d[ée]lai|precio|cost[eo]|plazo|pre[cç]o|custo|prazo|prezz[oi]|costi"
    r"|prijs|levertijd|pris|cena|koszt|fiyat|maliyet|harga|biaya|jarak|цена|стоимость|срок)s?\b"
    r"|(?:preise?|kosten|lieferzeit|dauer)\b"
    r"|[报单总售]价|价格|成本|费用|交货期|交期|工期|価格|費用|納期|가격|비용"
)
# Less is better on these too, but they are marks as often as amounts.
RISK_WORDS = r"\b(?:risk|risque|riesgo|risco|rischio|risico|effort)s?\b|risiko\b|риск|风险"
_CURRENCY = r"[$€£¥₹₽₩]|\b(?:usd|eur|gbp|chf|jpy|cny|inr|aud|cad|sek|nok|dkk|pln|brl|kr|zł)\b"
# With one of these, a header is a benefit despite a cost's word or a currency: "on-time", "cost
# savings", "revenue ($)".
_GAIN_WORDS = (
    r"\b(?:(?:on|up|run|battery|life) time|return on|(?:annual|expected) return|saving|reduction"
    r"|discount|rebate|free|revenue|sale|turnover|profit|margin|income|salary|salarie|benefit|npv"
    r"|management|mitigation|control|umsatz|gewinn|ingreso|venta|receita|ricavi)s?\b"
)
_SCORE_WORDS = (
    r"\b(?:score|rating|point|mark|note|nota|punkte?|punti|punteggio|punto|punten|ponto|max [0-9]+)"
    r"s?\b"
)
# "Min.Price", "unit price" and "price 2024" are all prices.
_QUALIFIER = r"min|max|avg|mean|average|total|unit|net|gross|list|base|old|new|per|of|[0-9]+"
# "C1" and "Criterion 2" say nothing of what they measure.
_PLACEHOLDER = (
    r"[a-zα-ω]|cr|crit(eri(on|a))?|attr(ibute)?|factor|feature|var(iable)?|indicator|col(umn)?"
    r"|question|[指标属性准则]"
)
_LEAST_CORRELATION = 0.5


def missing_directions(names: Sequence[str], criteria: Sequence[Criterion]) -> Doubt:
    """The doubt about these criteria, which would count in a ranking but have no direction."""
    question = f"Less is better on which of {listed(names, most=20)}? Name any with --cost COLS."
    likely = tuple(c.name for c in criteria if c.name in names and _is_likely_cost(c))
    choices = []
    for costs in dict.fromkeys([likely, (), tuple(names)]):
        if len(costs) == len(criteria) > 1:
            choices.append(Choice("Less is better on all", {"cost": ("all",)}))
        elif costs:
            choices.append(Choice(f"Less is better on {listed(costs)}", {"cost": costs}))
        else:
            # --cost none would override the headers that mark a cost.
            marked = any(criterion.direction == "cost" for criterion in criteria)
            keywords = {"benefit": tuple(names)} if marked else {"cost": ("none",)}
            choices.append(Choice(f"More is better on {listed(names)}", keywords))
    return Doubt(question, choices, criteria=tuple(names), topic=TOPIC)


def _is_likely_cost(criterion: Criterion) -> bool:
    """A score for price is a benefit, but a score for risk is usually still a risk."""
    header = fold(f"{criterion.name} {criterion.unit}")
    costly = re.search(f"{COST_WORDS}|{_CURRENCY}", header) and not re.search(_SCORE_WORDS, header)
    return bool(costly or re.search(RISK_WORDS, header)) and not re.search(_GAIN_WORDS, header)


def lookalikes(
    criteria: Sequence[Criterion], columns: Sequence[Floats], said: Collection[str]
) -> Doubt | None:
    """The doubt about benefits that are named like a cost and correlate with it.

    `--cost Price` makes "Min.Price" a benefit, which the user hardly means. `said` names the
    criteria whose directions were stated, and those raise no doubt.
    """
    pairs = [(c, cells) for c, cells in zip(criteria, columns, strict=True) if kind_of(c).ordered]
    costs = [(c, _stem(c.name), x) for c, x in pairs if c.direction == "cost" and c.name in said]
    found: dict[str, str] = {}
    for criterion, cells in pairs if costs else ():
        if criterion.name not in said and not kind_of(criterion).rated:
            words = _words(criterion.name)
            for cost, stem, other in costs:
                if stem and stem <= words and _together(criterion, cells, cost, other):
                    found.setdefault(criterion.name, cost.name)
    if not found:
        return None
    names, one = tuple(found), len(found) == 1
    question = (
        f"{listed(list(map(repr, names)))} {'is' if one else 'are'} named like the cost "
        f"{found[names[0]]!r} and {'moves' if one else 'move'} with it. Is less or more better "
        "there? To count that cost only once, use --ignore."
    )
    choices = [
        Choice("Less is better", {"cost": names}),
        Choice("More is better", {"benefit": names}),
    ]
    return Doubt(question, choices, stops=False, criteria=names, topic=TOPIC)


def _words(name: str) -> set[str]:
    """The words of a name, without plurals. In Chinese and Japanese, each character is a word."""
    words = re.findall(r"[\u3040-\u9fff]|[0-9]+|[^\W\d\u3040-\u9fff]+", spaced(name))
    return {word.removesuffix("s") if len(word) > 4 else word for word in words}


def _stem(name: str) -> set[str]:
    """The words that say what a criterion measures: "price" for "Unit price (EUR)"."""
    bare = re.sub(r"[(\[（].*?[)\]）]", " ", name)
    return {word for word in _words(bare) if not re.fullmatch(f"{_QUALIFIER}|{_PLACEHOLDER}", word)}


def _together(one: Criterion, cells: Floats, other: Criterion, others: Floats) -> bool:
    """Whether two criteria move together, by Spearman's correlation over the items with both."""
    rows = sampled_rows(len(cells))
    both = np.array([kind_of(one).score(cells[rows]), kind_of(other).score(others[rows])])
    both = both[:, ~np.isnan(both).any(axis=0)]
    ranks = np.array([np.unique(values, return_inverse=True)[1] for values in both])
    return bool(ranks.any(axis=1).all() and np.corrcoef(ranks)[0, 1] > _LEAST_CORRELATION)
