"""Every word that the reader looks for in headers, row labels and sheet titles, by language.

An entry is a regular expression for both `re` and polars, and most are matched against folded
text. To teach the reader a language, add its entries for any of the topics.
"""

import re
from functools import cache

from ifsclust.labels import fold

WORDS = {
    "English": {
        # Headers of the columns that label the rows.
        "name": "name|model|alternative",
        "id": "id|uuid|identifier|sku",
        "always name": "name|id",
        "saved index": "unnamed: 0|index level 0",
        # Past the first column these may head a score, or the count of those who said no.
        "index": r"#|no\.?|nr\.?|s/n|s\.? ?no\.?|index|idx|row|row (no\.?|number)|serial",
        "code": "(?!.* of )(.* )?code",
        # These head a code only if the numbers are long: "phone" may head a score or a count.
        "long code": r"(.* )?(zip|zipcode|postcode|barcode|ean|upc|gtin|isbn|ssn"
        r"|(tele)?phone( no\.?| number)?)|(?!.* to )(.* )?(date|timestamp)",
        "number": r"no\.?|nr\.?|#|number|num|key|ref\.?|id",
        # These may also head a category or a count, so their cells must be distinct.
        "item": "item|product|option|candidate|supplier|vendor|object|sample|subject|patient"
        "|customer|project|car|title|code",
        "numbered": "part|order|invoice|account|serial|employee|student|user|member|store|case",
        # Over 1, 2, 3 these head the items' numbers, though "alt" may also be an altitude.
        "counted": "alt|respondent|participant|person|site|obs|observation",
        "year": "year",
        "rank": "rank|ranking",
        # Headers of other columns.
        "remarks": "comments?|notes?|remarks?|memo",
        "remarks suffix": "if any",
        "expert suffix": "name|id|no",
        "expert": "expert|rater|judge|reviewer|evaluator|assessor|decision ?maker|dm",
        "expert weight": "weights?|importance",
        # Labels of the rows that are not items.
        "footnote": "(data )?sources?|notes?|legend|key",
        "unit": "units?",
        "direction": "(criteri(on|a) )?(type|direction|goal|impact|sense)s?|objective"
        "|better( if| is| when)?",
        "total": "(sub-?)?totals?|sums?|averages?|avg|means?",
        "direction suffix": "is better",
        "pivot total": "total",
        "also a rating": "average",
        "also a name": "Max|Min|SD",  # In this letter case.
        "total prefix": "grand|sub|overall|column",
        "all": "overall|all",
        "statistic": r"median|min(imum)?|max(imum)?|std?\.? ?dev|std|sd|count",
        "ideal": "i?f?[pn]is|((posi|nega)tive |anti-?)ideal( solution)?"
        "|ideal (solution|best|worst)",
        "weights": "weight(s|ings?|age)?|importance",
        "weights prefix": "criteri(on|a)|attribute|relative|importance|entropy",
        "weights suffix": "(factor|score|value|level|vector)s?",
        # Titles of the sheets that are no expert's, or are one table at several times.
        "summary sheet": "summary|totals?|average|mean|overall|merged|results?|template|example"
        "|(aggregate|normali[sz]|weighted|collective|combined).*",
        "version": "(19|20)[0-9]{2}|q[1-4]|v ?[0-9]+|version|draft|final|old|new|copy|backup"
        "|original|revised|before|after|scenario",
        # The rest are plain words, without patterns.
        "mu": "mu|μ|membership",
        "nu": "nu|ν|v|υ|γ|non membership|nonmembership|non",
        "pi": "pi|π|hesitancy|hesitation",
        # These also stand for metres, memory or north, so they count only over grades.
        "short mu": "u|m|mem",
        "short nu": "n|non mem|nonmem",
        "cost": "cost|min",
        "benefit": "benefit|max",
        # These count only in a row that is labelled as one of directions.
        "labelled cost": "-|-1|↓|low|lower|less|minimize|minimise|c|nb|non beneficial",
        "labelled benefit": "+|1|+1|↑|high|higher|more|maximize|maximise|b|beneficial",
    },
    "Chinese": {
        "name": "名称|姓名|名字|型号|方案",
        "id": "编号",
        "index": "序号",
        "code": ".*(代码|编码|学号|工号)",
        "long code": "邮编|电话",
        "item": "供应商|产品",
        "year": "年份",
        "rank": "排名",
        "remarks": "备注|備註|评语",
        "expert": "专家|评委",
        "expert weight": "权重",
        "footnote": "注|备注|(数据)?来源",
        "unit": "单位",
        "direction": "类型|方向",
        "unspaced total": "合计|总计|小计|平均值?",  # Found inside longer words too.
        "ideal": "[正负]理想解",
        "weights": "(指标|属性|准则)?权(重|系数)w?|重要性",
        "summary sheet": "汇总|平均",
        "mu": "隶属度",
        "nu": "非隶属度",
        "pi": "犹豫度",
        "cost": "成本型|成本",
        "benefit": "效益型|效益",
    },
    "French": {
        "remarks": "commentaires?|remarques?",
        "total": "moyenne",
        "weights": "pondération",
    },
    "German": {
        "remarks": "bemerkung(en)?|anmerkung(en)?|kommentare?",
        "total": "summe|gesamt|mittelwert",
        "weights": "gewichtung",
    },
    "Italian": {"total": "totale"},
    "Spanish": {"remarks": "comentarios?|observaciones", "total": "promedio"},
}


def words(*topics: str) -> str:
    """A group that matches a word of any of these topics, in any language."""
    return f"(?:{'|'.join(entry for topic in topics for entry in _entries(topic))})"


def meanings(*topics: str, prefix: str = "") -> dict[str, str]:
    """Each plain word of these topics, with its topic."""
    return {word: t for t in topics for entry in _entries(prefix + t) for word in entry.split("|")}


@cache
def _entries(topic: str) -> list[str]:
    if found := [language[topic] for language in WORDS.values() if topic in language]:
        return found
    raise KeyError(topic)


EXPERT = words("expert")
PARTS, SHORT_PARTS = meanings("mu", "nu", "pi"), meanings("mu", "nu", prefix="short ")
DIRECTIONS = meanings("cost", "benefit")
_NAME_HEADER = words("name", "id", "index", "saved index", "item")


def header_matches(pattern: str, header: str) -> bool:
    """Whether a whole header matches once it is folded and split: SupplierID is supplier id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})\.(?=[A-Za-z])", " ", header)
    return bool(re.fullmatch(pattern, fold(spaced)))


def is_name_header(header: str) -> bool:
    return header_matches(_NAME_HEADER, header)


def is_expert_header(header: str) -> bool:
    return header_matches(f"{EXPERT}s?( ?{words('expert suffix')})?", header)
