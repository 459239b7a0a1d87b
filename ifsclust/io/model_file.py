"""A model as the plain values of its file, and back. docs/models.md describes each key.

Saved files outlive releases. A new key needs a default for the files that lack it; a change to what
a key means needs a new VERSION, and a reader for the old one.
"""

import hashlib
import json
import re
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from ifsclust.clustering.methods.registry import load_installed, prototypes_by_rule
from ifsclust.clustering.mixture.transform import Transform
from ifsclust.clustering.partition import Assignment
from ifsclust.clustering.space import Space
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import KINDS, terms_of
from ifsclust.criteria.scaling import Scale
from ifsclust.decision.classes.rules import Rules
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.model import Model, SavedGroup
from ifsclust.decision.pipeline import FeatureScaler
from ifsclust.errors import InputError
from ifsclust.options import given, options_of
from ifsclust.ranking.saved import SavedRanking
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Reading
from ifsclust.system.atomic import Inputs, PathLike, expanded, replacing
from ifsclust.values import sealed_floats

FORMAT = "ifsclust-model"
VERSION = 3

Document = dict[str, Any]

_SPACE = ("origin", "factors", "shares", "norm", "multipliers")


def to_document(model: Model) -> Document:
    kind = type(model.prototypes)
    if prototypes_by_rule().get(kind.rule) is not kind:
        raise InputError(f"To save {kind.__name__}, give it to register_method as `prototypes`.")
    transform = model.space.transform
    per_criterion = model.criteria, model.weights.tolist(), model.ranges, model.encoding.scales
    return {
        "format": FORMAT,
        "format_version": VERSION,
        "method": model.method,
        "groups": [
            _values(group, "name", "label", "size", "rank", "traits", "radius")
            for group in model.groups
        ],
        "reading": {
            **_values(model.reading, "id", "expert", "merge", "missing"),
            **given(model.reading),
            "expert_weights": dict(model.reading.expert_weights),
            "reading": model.reading.reading and model.reading.reading.to_dict(),
        },
        "criteria": [
            {
                **_values(criterion, "name", "kind", "direction", "unit", "levels"),
                "terms": {term.word: list(term.cell) for term in criterion.terms},
                **({} if criterion.q == 1 else {"q": criterion.q}),
                "weight": weight,
                "range": ends,
                "scale": _values(scale, "low", "span", "fences", "shrink", "shift", "levels"),
            }
            for criterion, weight, ends, scale in zip(*per_criterion, strict=True)
        ],
        "space": _values(model.space, *_SPACE)
        | {"warp": transform and _values(transform, *attrs.fields_dict(Transform))},
        "grading": model.prototypes.to_dict(),
        "assignment": _values(model.assignment, "rule", "threshold"),
        "ranking": None if model.ranking is None else model.ranking.to_dict(),
        "classes": model.rules and model.rules.to_dicts(),
    }


def from_document(document: Document) -> Model:
    criteria, grading, ranking = document["criteria"], document["grading"], document.get("ranking")
    encoding = FeatureScaler(
        tuple(map(_criterion, criteria)),
        tuple(_scale(criterion["scale"]) for criterion in criteria),
    )
    space = {key: document["space"][key] for key in _SPACE}
    saved, classes = document["space"].get("warp"), document.get("classes")
    ranking = ranking and SavedRanking.from_dict(ranking, encoding.criteria)
    return Model(
        method=document["method"],
        reading=_reading(document["reading"]),
        encoding=encoding,
        ranges=tuple(_ends(criterion["range"]) for criterion in criteria),
        weights=sealed_floats([criterion["weight"] for criterion in criteria]),
        space=Space(encoding.layout, unit=1.0, transform=saved and Transform(**saved), **space),
        prototypes=prototypes_by_rule()[grading["rule"]].from_dict(grading),
        assignment=Assignment(document["assignment"]["rule"], document["assignment"]["threshold"]),
        groups=tuple(
            SavedGroup(
                g["name"], g.get("label", ""), g["size"], g["radius"], tuple(g["traits"]), g["rank"]
            )
            for g in document["groups"]
        ),
        ranking=ranking,
        rules=classes and Rules.from_dicts(classes, ranking),
    )


def _values(value: attrs.AttrsInstance, *keys: str) -> Document:
    parts = ((key, getattr(value, key)) for key in keys)
    return {key: p.tolist() if isinstance(p, np.ndarray | np.generic) else p for key, p in parts}


def _reading(entry: Document) -> ReadOptions:
    saved = {name: entry[name] for name in options_of(ReadOptions) if name in entry}
    saved["expert_weights"] = tuple(entry["expert_weights"].items())
    saved["reading"] = entry.get("reading") and Reading.from_dict(entry["reading"])
    return ReadOptions.from_keywords(saved)


def _criterion(entry: Document) -> Criterion:
    name, kind, direction, unit = (entry[key] for key in ("name", "kind", "direction", "unit"))
    criterion = Criterion(
        name, kind, direction, unit, tuple(entry["levels"]), q=entry.get("q", 1.0)
    )
    return attrs.evolve(criterion, terms=terms_of(criterion, entry["terms"].items()))


def _scale(entry: Document) -> Scale:
    low, span, shrink = (float(entry[key]) for key in ("low", "span", "shrink"))
    shift, levels = float(entry.get("shift", 0)), tuple(map(int, entry.get("levels", ())))
    return Scale(low, span, _ends(entry["fences"]), shrink, shift, levels)


def _ends(entry: list[float] | None) -> tuple[float, float] | None:
    if entry is None:
        return None
    low, high = map(float, entry)
    return low, high


MODEL_SUFFIXES = (".json",)
_SAVE_AGAIN = "Make one with --save."


def save_model(grouping: Grouping | Model, path: PathLike, keep: Inputs = ()) -> None:
    """Write a .json file for `assign`, whole or not at all, and never over a file to `keep`."""
    model = grouping if isinstance(grouping, Model) else Model.of(grouping)
    sources = [] if isinstance(grouping, Model) else [grouping.table.file]
    document = to_document(model)
    document["checksum"] = _checksum(document)
    with replacing(path, MODEL_SUFFIXES, [*sources, *keep]) as draft:
        draft.write_text(_laid_out(document), "utf-8")


def load_model(path: PathLike) -> Model:
    """Open what `save_model` wrote, in this release or an earlier one."""
    name = expanded(path)
    try:
        raw = name.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the model {name}: {error.strerror}.") from None
    try:
        document = json.loads(raw)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{name} is damaged, or is not a model. {_SAVE_AGAIN}")
    version = document.get("format_version")
    if isinstance(version, int | float) and version > VERSION:
        raise InputError(
            f"The model {name} has format version {version}, from a newer ifsclust; this one "
            f"reads up to version {VERSION}. Upgrade ifsclust, or save the model again with this."
        )
    problem = f"is damaged or was edited. {_SAVE_AGAIN}"
    with suppress(
        LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError
    ):
        if document.pop("checksum") == _checksum(document):
            if document["grading"]["rule"] not in prototypes_by_rule():
                load_installed(document["method"])
            lacking = [
                f"kind {c['kind']!r}" for c in document["criteria"] if c["kind"] not in KINDS
            ]
            if document["grading"]["rule"] not in prototypes_by_rule():
                lacking.append(f"method {document['method']!r}")
            if not lacking:
                return from_document(document)
            problem = f"needs the {lacking[0]}. Import what registers it first."
    raise InputError(f"The model {name} {problem}")


def _laid_out(document: Document) -> str:
    """Indented JSON, with each list of numbers on one line.

    The pattern cannot match inside a string, since JSON escapes a string's line breaks.
    """
    text = json.dumps(document, indent=2, ensure_ascii=False)
    return re.sub(r"\[\n([-+.e\d,\s]+)\]", lambda row: f"[{' '.join(row[1].split())}]", text) + "\n"


def _checksum(document: Document) -> str:
    """A hash of the values alone. Other spacing, key order, or 2 for 2.0 does not change it."""
    values = json.loads(json.dumps(document, allow_nan=False), parse_int=float)
    text = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
