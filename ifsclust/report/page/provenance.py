"""What the page says of its input and settings, so that someone else can get the same result."""

import re
import shlex
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted
from ifsclust.options import given, options_of
from ifsclust.ranking.result import Ranking
from ifsclust.report.answer import Answer
from ifsclust.table import DecisionTable
from ifsclust.text.spelling import as_flag

_MOST_WRITTEN, _LONGEST_READING = 20_000, 500_000
# A Reading records every option but these, which are about one file's items or encoding.
_NOT_IN_READING = (
    "require",
    "exclude",
    "blanks",
    "real",
    "slip",
    "raters_of",
    "encoding",
    "assume",
)


def facts(answer: Answer) -> dict[str, list[str]]:
    table, path = answer.table, answer.table.file
    criteria = counted(len(table.criteria), "criterion", "criteria")
    found = {"Table": [f"{counted(len(table), 'item')}, {criteria}"]}
    if path is not None and table.fingerprint is not None:
        sheet = table.source.rpartition(path.name)[2] if table.source.endswith(("'", '"')) else ""
        size, digest = table.fingerprint
        found["File"] = [f"{path.name}{sheet}, {counted(size, 'byte')}"]
        found["SHA-256"] = [digest]
    found["Options"] = [answer.public(each) for each in _typed_options(table)]
    found["Reading"] = [answer.public(note) for note in table.notes if note not in table.answers]
    if (grouping := answer.grouping) is not None and grouping.classes is None:
        recipe = grouping.recipe
        found["Settings"] = [
            f"{recipe.algorithm.title}, {recipe.scale} scaling, seed {recipe.seed}"
        ]
    return found | {"Program": [f"ifsclust {version('ifsclust')}"]}


def calls(result: Grouping | Ranking) -> list[str]:
    """Lines of Python that read the table, with no guess, and get the result again."""
    table, options = result.table, given(result.table.options)
    read = f"read_table({table.file.name!r}" if table.file else "DecisionTable.from_frame(frame"
    reading = "\n".join(_as_lines(table.reading.to_dict()))
    if len(reading) > _LONGEST_READING:
        reading = "...  # Too long to show. `ifsclust inspect --save-config` writes it."
    beside = {name: options[name] for name in _NOT_IN_READING if name in options}
    return [
        "import ifsclust as ic",
        *f"reading = ic.Reading.from_dict({{\n{reading}\n}})".split("\n"),
        f"table = ic.{read}, reading=reading{_keywords(beside)})",
        _rank_call(result) if isinstance(result, Ranking) else _cluster_call(result),
    ]


def _as_lines(reading: dict[str, Any]) -> Iterator[str]:
    """The entries of a reading as Python, with a line for each block and for each field."""
    blocks, fields = reading.pop("blocks"), reading.pop("fields")
    yield from (f"  {key!r}: {value!r}," for key, value in reading.items())
    yield from ["  'blocks': [", *(f"    {block!r}," for block in blocks), "  ],"]
    yield from ["  'fields': {", *(f"    {k!r}: {v!r}," for k, v in fields.items()), "  },"]


def rank_command(table: DecisionTable, command: str | None) -> str:
    """The command that reads the table as it was read, from the folder that holds its file.

    A saved reading cannot be written as options, so its settings file's name is taken from the
    run's own `command`.
    """
    words = ["ifsclust", "rank", _quoted(table.file.name) if table.file else "FILE"]
    if table.options.reading is not None:
        named = re.search(r"--config[ =]('[^']*'|\S+)", command or "")
        words += ["--config", _quoted(named[1].strip("'")) if named else "SETTINGS.toml"]
    return " ".join([*words, *_typed_options(table)])


def _typed_options(table: DecisionTable) -> Iterator[str]:
    """Each reading option as the command line spells it. The answers to doubts are among them."""
    declared = options_of(type(table.options))
    for name, value in given(table.options).items():
        if name == "terms" and not isinstance(value, str):
            value = table.terms_file.name if table.terms_file else "TERMS.csv"
        if value is True:
            yield as_flag(name)
        elif declared[name].in_command and (entries := _entries(value)):
            entries = entries if declared[name].multiple else [",".join(entries)]
            yield " ".join(f"{as_flag(name)} {_quoted(entry)}" for entry in entries)


def _entries(value: Any) -> list[str]:
    """An option's value as the command line spells it."""
    if isinstance(value, Mapping):
        return [f"{name}={'..'.join(_entries(each))}" for name, each in value.items()]
    plain = _plain(value)
    return list(map(str, plain)) if isinstance(plain, list) else [str(plain)]


def _quoted(word: str) -> str:
    """Quote a word for a shell. Double quotes are preferred, since Windows knows no others."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or set(word) & set('"$`\\!') else f'"{word}"'


def _rank_call(ranking: Ranking) -> str:
    typed = ranking.resolved.typed
    graded = None if typed is None else typed.importances
    weights: Any = ranking.weights.values if graded is None else graded
    # If no weights were stated, or only an order or ranges, repeat what was asked. Numbers would
    # make the weights exact, and so change "How safe".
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


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def _keywords(keywords: dict[str, Any]) -> str:
    texts = {name: repr(_plain(value)) for name, value in keywords.items()}
    return "".join(f", {k}={v if len(v) <= _MOST_WRITTEN else '...'}" for k, v in texts.items())
