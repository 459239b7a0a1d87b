"""What the page says of its input and settings, so that someone else can get the same result."""

import shlex
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.terms import is_built_in
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted
from ifsclust.options import as_flag, given, options_of
from ifsclust.ranking.result import Ranking
from ifsclust.report.answer import Answer
from ifsclust.table import DecisionTable

_MOST_WRITTEN = 2000


def facts(answer: Answer) -> dict[str, list[str]]:
    table, path = answer.table, answer.table.file
    criteria = counted(len(table.criteria), "criterion", "criteria")
    found = {"Table": [f"{counted(len(table), 'item')}, {criteria}"]}
    notes = list(table.notes)
    if path is not None:
        # The page is passed around, and its reader has no use for the writer's folders.
        folder = table.source[: max(table.source.find(path.name), 0)]
        notes = [note.replace(folder + path.name, path.name) for note in notes]
    if path is not None and table.fingerprint is not None:
        sheet = table.source.rpartition(path.name)[2] if table.source.endswith(("'", '"')) else ""
        size, digest = table.fingerprint
        found["File"] = [f"{path.name}{sheet}, {counted(size, 'byte')}"]
        found["SHA-256"] = [digest]
    found["Reading"] = notes
    if (grouping := answer.grouping) is not None and grouping.classes is None:
        recipe = grouping.recipe
        found["Settings"] = [
            f"{recipe.algorithm.title}, {recipe.scale} scaling, seed {recipe.seed}"
        ]
    return found | {"Program": [f"ifsclust {version('ifsclust')}"]}


def calls(result: Grouping | Ranking) -> list[str]:
    """Lines of Python that read the table and get the result again."""
    path = result.table.file
    read = f"read_table({path.name!r}" if path else "DecisionTable.from_frame(frame"
    return [
        "import ifsclust as ic",
        f"table = ic.{read}{_keywords(_reading(result.table))})",
        _rank_call(result) if isinstance(result, Ranking) else _cluster_call(result),
    ]


def rank_command(table: DecisionTable) -> str:
    """The command that reads the table as it was read, from the folder that holds its file."""
    found, declared = _reading(table), options_of(type(table.options))
    if "terms" in found:
        found["terms"] = table.terms_file.name if table.terms_file else "TERMS.csv"
    # Ratings are benefits unless their headers say otherwise, so they need not be named.
    marked = {role.name for role in table.roles if role.marked}
    rated = {each.name for each in table.criteria if kind_of(each).rated} - marked
    found["benefit"] = [name for name in found.get("benefit", ()) if name not in rated]
    words = ["ifsclust", "rank", table.file.name if table.file else "FILE"]
    for name, value in found.items():
        entries = _entries(value)
        if declared[name].in_command and value is not None:
            for entry in entries if declared[name].multiple else [",".join(entries)]:
                words += [as_flag(name)] if value is True else [as_flag(name), entry]
    return " ".join(map(_quoted, words))


def _entries(value: Any) -> list[str]:
    """An option's value as the command line spells it."""
    if isinstance(value, Mapping):
        return [f"{name}={'..'.join(_entries(each))}" for name, each in value.items()]
    plain = _plain(value)
    return list(map(str, plain)) if isinstance(plain, list) else [str(plain)]


def _quoted(word: str) -> str:
    """In double quotes where a POSIX shell allows them, since Windows knows no others."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or set(word) & set('"$`\\!') else f'"{word}"'


def _rank_call(ranking: Ranking) -> str:
    typed = ranking.resolved.typed
    graded = None if typed is None else typed.importances
    weights: Any = ranking.weights.values if graded is None else graded
    # No weights, an order or ranges leave the weights open, which numbers would not repeat.
    asked, entropy, default = ranking.resolved.asked
    unstated = asked is None and entropy is None and default == "auto"
    if unstated or (isinstance(asked, str) and (">" in asked or ".." in asked)):
        weights = asked
    chosen = {
        "method": ranking.method,
        "weights": weights,
        **getattr(ranking.formula, "keywords", {}),
        **({} if ranking.wins is None else {"stability": ranking.draws}),
    }
    return f"ranking = ic.rank(table{_keywords(chosen)})"


def _cluster_call(grouping: Grouping) -> str:
    recipe = grouping.recipe
    chosen = given(recipe)
    chosen.pop("since", None)
    if grouping.weighting == "your own":
        chosen["weights"] = grouping.weights.values
    if grouping.classes is not None:
        chosen = {"classes": grouping.classes.typed, **chosen}
        return f"grouping = ic.classify(table{_keywords(chosen)})"
    if grouping.first_c is not None:
        chosen = {"c": grouping.first_c, **chosen}
    chosen |= {name: value for name, value in recipe.options.items() if not callable(value)}
    return f"grouping = ic.cluster(table{_keywords(chosen)})"


def _reading(table: DecisionTable) -> dict[str, Any]:
    """The table's reading options, as values that a script can spell."""
    found = given(table.options)
    # The criteria show these best: a table's directions can change after it is read.
    for name in ("like", "cost", "benefit", "terms"):
        found.pop(name, None)
    directions = {each.name: each.direction for each in table.criteria if each.kind != "category"}
    if all(directions.values()):
        found["cost"] = [name for name, way in directions.items() if way == "cost"] or "none"
    if benefits := [name for name, way in directions.items() if way == "benefit"]:
        found["benefit"] = benefits
    scales = [each.terms for each in table.criteria if not is_built_in(each.terms)]
    if terms := {term.word: term.number or term.cell for scale in scales for term in scale}:
        found["terms"] = terms
    if table.panel is not None and "expert_weights" in found:
        found["expert_weights"] = table.panel.weights
    return found


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def _keywords(keywords: dict[str, Any]) -> str:
    texts = {name: repr(_plain(value)) for name, value in keywords.items()}
    return "".join(f", {k}={v if len(v) <= _MOST_WRITTEN else '...'}" for k, v in texts.items())
