"""Every word that the reader looks for in headers, row labels and sheet titles, by language.

An entry is a regular expression for both `re` and polars, and most are matched against folded
text. To teach the reader a language, add its entries for any of the topics.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import cast

from ifsclust.criteria.criterion import Direction
from ifsclust.text.labels import fold

WORDS = {
    "English": {
        # Headers of the columns that label the rows.
        "name": "name|model|alternative",
        "id": "id|uuid|identifier|sku",
        "always name": "name|id",
        "saved index": "unnamed: 0|index level 0",
        # These head row numbers in the first column. Further right, "No." may count votes.
        "index": r"#|no\.?|nr\.?|s/n|s\.? ?no\.?|index|idx|row|row (no\.?|number)|serial",
        "code": "(?!.* of )(.* )?code",
        # These head a code only if the numbers are long: "phone" may head a score or a count.
        "long code": r"(.* )?(zip|zipcode|postcode|barcode|ean|upc|gtin|isbn|ssn"
        r"|(tele)?phone( no\.?| number)?)|(?!.* to )(.* )?(date|timestamp)",
        "number": r"no\.?|nr\.?|#|number|num|key|ref\.?|id",
        # These head the items' names only if the cells are distinct. "Product" may be a category.
        "item": "item|product|option|candidate|supplier|vendor|object|sample|subject|patient"
        "|customer|project|car|title|code",
        "numbered": "part|order|invoice|account|serial|employee|student|user|member|store|case",
        # These head the items' numbers only if the cells count 1, 2, 3. "Alt" may be an altitude.
        "counted": "alt|respondent|participant|person|site|obs|observation",
        "year": "year",
        "rank": "rank|ranking",
        "respondent": "respondent|participant|user|voter|panell?ist|member",
        "voter": "(committee |board )?member|voter|juror|councill?or|delegate",
        # Headers of numbers that measure nothing.
        "class": "class|label|target|cluster|species|outcome|diagnosis|selected|awarded|winner",
        "coded": "group|segment|category|type|region|channel|origin|zone|district|state|country"
        "|department|dept|branch|site|store|sex|gender|race|ethnicity|cultivar|variety|batch|wave"
        "|round",
        "date part": "year|yr|quarter|month|week|day|weekday|day of (the )?week|season",
        "survey weight": "(survey|sampling|respondent|raking|post ?strat[a-z]*) ?(weight|wgt|wt)s?"
        "|pweight|fnlwgt",
        "maybe survey weight": "((sample|case|person|household|final|design) )?(weight|wgt|wt)s?",
        "of a survey": "resp(ondent|onse)?( ?(id|no))?|q ?[0-9]+[a-z]?",
        "total score": "(total|weighted|final|overall|composite|weighted total) (score|points)"
        "|weighted (total|sum|average|mean)|total weighted score|score total",
        "place": "((final|overall) )?(rank|ranking|place|position)",
        # These entries match the headers of a sheet whose criteria run down a column: that
        # column's own, and those beside it, such as values, categories and descriptions.
        "criterion": "(sub ?)?criteri(on|a|ons|as)",
        "maybe criterion": "attribute|feature|factor|requirement|spec|specification|parameter"
        "|metric|indicator|aspect|characteristic|kpi|question",
        "variable": "variable|measure|dimension",
        "value": "value|score|rating|grade|answer|response|mark|points|raw score",
        "category": "((criteri(on|a)|main) )?(category|group|section|area|dimension|theme|pillar)",
        "weighted": "weighted|wtd",
        "description": "descriptions?|details?|definition|guidance",
        "reasons": "rationale|justification|reasoning",
        "no item": "scale|target|threshold|benchmark|budget|best|worst|winner|ref|rank"
        "|(lowest|highest) (bid|price|score)",
        # Common names of criteria. As labels of rows, they raise the doubt whether the items run
        # across the top, but they never settle it.
        "usual criterion": "price|pricing|cost|fee|quality|delivery|service|support|warranty|weight"
        "|size|height|width|length|speed|time|capacity|battery|range|power|performance|reliability"
        "|safety|security|risk|return|comfort|design|experience|flexibility|usability|ease"
        "|functionality|sustainability|compliance|reputation|communication|responsiveness|value"
        "|efficiency|durability|location|memory|storage|screen|impact|effort|reach|importance"
        "|score|rating|accuracy|stability|scalability|integration|maintenance|taste|mean|age",
        # Forms.
        "rates": "rat(e|ed|ing)|evaluat|review|assess|scor(e|ing)",
        "timestamp": "timestamp",
        "trial": "(survey )?(preview|test)|spam",
        "statement": "is|are|was|were|has|have|had",
        "not which": "how|why|when|if|do|does|did|would|will|have|has|is|are|was|were",
        "rated thing": "company|provider|bidder|contractor|proposal|applicant|brand|tool|course",
        "rated": "rating|score|grade|quality|satisfaction|performance|reliability|risk|compliance",
        "grading": "very|somewhat|slightly|extremely|fairly|quite|highly|mostly|partly|partial(ly)?"
        "|fully|strongly|not at all|exceeds?|meets?|below|above|(in)?adequate|(un)?acceptable"
        "|(un)?satisfactory|(non )?compliant|strong|weak|great|superb|mediocre|better|worse|best"
        "|worst|(un)?happy|(un)?important|easy|difficult|needs improvement"
        "|on time|late|fast|slow|cheap|expensive",
        # Headers of other columns.
        "remarks": "comments?|notes?|remarks?|memo",
        "remarks suffix": "if any",
        "expert suffix": "name|id|no",
        "expert": "expert|rater|judge|reviewer|evaluator|assessor|decision ?maker|dm",
        # These head a column of experts only if each name in it has several rows.
        "repeating expert": "voter|panell?ist|juror|taster",
        "expert weight": "weights?|importance",
        # Labels of the rows that are not items.
        "unit": "units?",
        "direction": "(criteri(on|a) )?(type|direction|goal|impact|sense)s?|objective"
        "|better( if| is| when)?",
        "total": "(sub-?)?totals?|sums?|averages?|avg|means?",
        "direction suffix": "is better",
        "total prefix": "grand|sub|overall|column",
        "all": "overall|all",
        "statistic": r"median|min(imum)?|max(imum)?|std?\.? ?dev|std|sd|count",
        "ideal": "i?f?[pn]is|((posi|nega)tive |anti-?)ideal( solution)?"
        "|ideal (solution|best|worst)",
        "weights": r"weight(s|ings?|age)?|importance|wts?\.?|wgt\.?",
        # A line with such a label holds the weights if it adds up to 1 or 100. Else it is a doubt.
        "maybe weights": "priorit(y|ies)|share|points|factor"
        "|%( of (total|score))?|percent(age)?( of total)?",
        # Labels of the most points that each criterion can earn.
        "maxima": r"max(imum|\.)? (points|pts|score|marks)|out of"
        "|(points|marks) (available|possible)|(possible|available) points",
        "quantity": r"(.* )?(qty\.?|quantity|volume|units)",
        "must-have": "pass ?/ ?fail|mandatory|must|required|knock.?out",
        "no bid": "no (bid|quote|offer)|not (bid|quoted|offered)|declined",
        "weights prefix": "criteri(on|a)|attribute|relative|importance|entropy",
        "weights suffix": "(factor|score|value|level|vector|rating)s?",
        # Titles of sheets that are no expert's: results, steps of working, and versions.
        "summary sheet": "summary|totals?|average|mean|overall|merged|results?|template|example"
        "|(aggregate|normali[sz]|weighted|collective|combined).*",
        "working": "normali[sz]|weighted|standardi[sz]|scaled",
        "default sheet": "(sheet|tabelle|feuil|hoja|planilha|arkusz|лист) ?[0-9]+",
        "version": "(19|20)[0-9]{2}|q[1-4]|v ?[0-9]+|version|draft|final|old|new|copy|backup"
        "|original|revised|before|after|scenario",
        # The rest are plain words, without patterns.
        "mu": "mu|μ|membership",
        "nu": "nu|ν|v|υ|γ|non membership|nonmembership|non",
        "pi": "pi|π|hesitancy|hesitation",
        # These also stand for metres, memory or north, so their cells must lie from 0 to 1.
        "short mu": "u|m|mem",
        "short nu": "n|non mem|nonmem",
        "cost": "cost|min|minimize|minimise",
        "benefit": "benefit|max|maximize|maximise",
        "yes": "yes|for|aye|ayes|yea|yeas|in favour|in favor|approve",
        "no": "no|against|nay|nays|noes|oppose|reject",
        "abstain": "abstain|abstains|abstained|abstention|abstentions|undecided|maybe|unsure",
        # These count only in a row that is labelled as one of directions.
        "labelled cost": "-|-1|↓|low|lower|less|c|nb|non beneficial",
        "labelled benefit": "+|1|+1|↑|high|higher|more|b|beneficial",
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
        "unit": "单位",
        "direction": "类型|方向",
        "unspaced total": "合计|总计|小计|平均值?",  # Found inside longer words too.
        "ideal": "[正负]理想解",
        "weights": "(指标|属性|准则)?权(重|系数)w?|重要性",
        "summary sheet": "汇总|平均",
        "criterion": "指标|准则|评价指标",
        "value": "得分|评分",
        "timestamp": "时间戳记|時間戳記",
        "total score": "总分|综合得分",
        "place": "排名",
        "yes": "赞成",
        "no": "反对",
        "abstain": "弃权",
        "mu": "隶属度",
        "nu": "非隶属度",
        "pi": "犹豫度",
        "cost": "成本型|成本",
        "benefit": "效益型|效益",
    },
    "Dutch": {"total": "totaal", "weights": "weging(sfactor)?"},
    "French": {
        "remarks": "commentaires?|remarques?",
        "expert": "juré|évaluateur",
        "total": "moyenne|somme",
        "weights": "pondérations?|poids|coefficients?|coeff?\\.?",
        "timestamp": "horodateur",
        "criterion": "critères?",
    },
    "German": {
        "remarks": "bemerkung(en)?|anmerkung(en)?|kommentare?",
        "total": "summe|gesamt|mittelwert",
        "weights": "gewicht(ung|ungsfaktor)?",
        "timestamp": "zeitstempel",
        "criterion": "(bewertungs|entscheidungs)?kriteri(um|en)",
    },
    "Indonesian": {
        "name": "nama|alternatif",
        "total": "jumlah",
        "weights": "bobot",
        "criterion": "kriteria",
        "timestamp": "cap waktu",
        "cost": "biaya",
        "benefit": "keuntungan",
    },
    "Italian": {"total": "totale", "criterion": "criteri", "weights": "pesi"},
    "Japanese": {
        "criterion": "評価項目|評価基準",
        "weights": "重み|重要度",
        "unspaced total": "合計",
    },
    "Polish": {"criterion": "kryteri(um|a)", "weights": "wag[ai]", "total": "suma|razem"},
    "Portuguese": {"criterion": "critérios?", "timestamp": "carimbo de data/hora"},
    "Russian": {"criterion": "критери[йи]", "weights": "веса?", "expert": "эксперт"},
    "Spanish": {
        "name": "nombre|alternativas?",
        "remarks": "comentarios?|observaciones",
        "total": "promedio",
        "weights": "pesos?|ponderación",
        "criterion": "criterios?",
        "timestamp": "marca temporal",
    },
    "Turkish": {"criterion": "kriter(ler)?", "weights": "ağırlık(lar)?", "total": "toplam"},
}


@cache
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
LABELLED_DIRECTIONS = DIRECTIONS | meanings("cost", "benefit", prefix="labelled ")
VOTES = meanings("yes", "no", "abstain")
EXPERT_WEIGHT = f"{EXPERT}('?s)? ?{words('expert weight')}"
WEIGHTS = (
    f"(?:{words('weights prefix')} |sub ?)?{words('weights')}(?: {words('weights suffix')})?"
    r"(?: ?(?:in )?%| ?[(\[（].{1,12}[)\]）])?"
)
CRITERION = rf"(.* )?{words('criterion')}( {words('name')})?:?( ?\(.*\))?|{words('criterion')} .*"
CATEGORY_WEIGHTS = f"{words('category')} {WEIGHTS}"
MAXIMA = rf"{words('maxima')}(?: ?\(.*\))? ?:?"
_SUM = f"(?:{words('total prefix')} ?)?{words('total', 'unspaced total')}"
# TOTAL labels each item's sum over the criteria. SUMMARY labels a statistic over the items.
TOTAL = (
    rf"(?:{_SUM}(?: {words('value')})?|{words('total score')}|score"
    r"|sub ?total .*|.* (?:sub ?)?total)"
    r"(?: ?\(.*\))?:?"
)
SUMMARY = rf"(?:{_SUM}|{words('ideal', 'statistic')})\.? ?:?"
NO_ITEM = f"{words('no item')}( {words('value')})?"
# The signs of a Pugh matrix, as folded text.
SIGNS = {"++": 2, "+": 1, "+1": 1, "s": 0, "=": 0, "0": 0, "-": -1, "–": -1, "-1": -1, "--": -2}
PASSING = dict.fromkeys(("pass", "passed", "compliant"), 1.0)
PASSING |= dict.fromkeys(("fail", "failed", "non compliant", "not compliant"), 0.0)
_NAME_HEADER = words("name", "id", "index", "saved index", "item")
# For Google Forms, Microsoft Forms, Qualtrics and SurveyMonkey in turn: the headers that must all
# be present to identify an export, and the other columns that the service adds.
_FORMS = (
    ((words("timestamp"),), r"e ?mail( address)?|username|total score|.* \[(score|feedback)\]"),
    (
        ("id", "e ?mail", "start ?(time|zeit)|heure de début|hora de in[ií]cio"),
        "completion time|fertigstellungszeit|heure de fin|hora de (finalización|conclusão)|"
        "id|name|last modified time|language|total points|quiz feedback|(points|feedback) - .*",
    ),
    (
        ("response ?id", "start ?date|recorded ?date|ip ?address"),
        r"(end|start|recorded) ?date|status|response type|ip ?address|progress|finished"
        r"|duration \(in seconds\)|recipient.*|external ?(data )?reference|user ?language"
        "|location ?(latitude|longitude|accuracy)|distribution ?channel|q (recaptcha|relevant).*"
        "|response set|name|email address|.* ((first|last) click|page submit|click count)"
        "|.* - display order( - .*)?|q[0-9]+ do( [0-9]+)?",
    ),
    (
        ("respondent id", "collector id"),
        "(start|end) date|ip address|email address|(first|last) name|custom (data )?[0-9]+",
    ),
)


def header_matches(pattern: str, header: str) -> bool:
    """Whether a whole header matches, once it is `spaced`."""
    return bool(_compiled(pattern).fullmatch(spaced(header)))


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@lru_cache(maxsize=2**14)
def spaced(header: str) -> str:
    """A header as folded words, so that "SupplierID" and "supplier.id" are "supplier id"."""
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})\.(?=[A-Za-z])", " ", header))


def bookkeeping(headers: Sequence[str]) -> set[int]:
    """The columns that a form adds to the answers; none if the table is no form's export."""
    found: set[int] = set()
    lines = "\n".join(map(spaced, headers))
    for signs, others in _FORMS:
        if all(re.search(f"(?m)^(?:{sign})$", lines) for sign in signs):
            own = "|".join([*signs, others])
            found |= {at for at, name in enumerate(headers) if header_matches(own, name)}
    return found


def is_name_header(header: str) -> bool:
    return header_matches(_NAME_HEADER, header)


def is_expert_header(header: str) -> bool:
    return header_matches(f"{EXPERT}s?( ?{words('expert suffix')})?", header)


def states_weights(label: str) -> bool:
    """Whether a label is a word for weights, or their symbol. A plain W may also be a name."""
    return header_matches(f"{WEIGHTS} ?:?", label) or bool(
        re.fullmatch(r"[wω]t?|[wωWΩ]_?[jik]", label)
    )


def is_expert_title(title: str) -> bool:
    """Whether a title names one expert, as "DM 2", "E1" and "Evaluator: Finance" do."""
    return header_matches(rf"{EXPERT}(\b.*|[0-9].*)|e ?[0-9]+", title)


def direction_word(cell: str) -> Direction | None:
    word = re.sub(f" {words('direction suffix')}$", "", fold(cell))
    return cast(Direction | None, LABELLED_DIRECTIONS.get(word))


def direction_of(label: str, cells: Iterable[str], strict: bool) -> bool:
    """Whether a line with this label and these cells gives the criteria's directions.

    Words such as "max" and "cost" need no label. Signs and words such as "+" and "high" need a
    label such as "Type" if `strict`, and the codes 1 and -1 always do.
    """
    said = [cell for cell in cells if cell]
    if not said or not all(map(direction_word, said)):
        return False
    if header_matches(f"{words('direction')}:?", label):
        return True
    plain = all(fold(cell) in DIRECTIONS for cell in said)
    return len(said) > 1 and (plain or not (strict or all(cell[-1].isdigit() for cell in said)))


def criteria_share(labels: Sequence[str]) -> float:
    """The share of these labels that read like criteria, less the share that read like items."""
    like = rf"(.*\W)?{words('usual criterion')}s?(\W.*)?|[ck] ?[0-9]+|.+ {words('statement')} .+"
    unlike = f"a ?[0-9]+|{words('name', 'item')}( ?[0-9]+| [a-z])"
    votes = (header_matches(like, x) - header_matches(unlike, x) for x in labels[:100])
    return sum(votes) / max(len(labels[:100]), 1)
