"""A model as the plain values of its file, and back. docs/decisions.md describes each key.

Saved files outlive releases. A new key needs a default for the files that lack it; a change to what
a key means needs a new VERSION, and a reader for the old one.
"""

from typing import Any

import attrs
import numpy as np

from ifsclust.clustering.methods import PROTOTYPES
from ifsclust.clustering.partition import Assignment, group_names
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.space import Space
from ifsclust.decision.criterion import Criterion, Term
from ifsclust.decision.encoding import Encoding
from ifsclust.decision.model import Model, Reading, SavedGroup
from ifsclust.decision.scaling import Scale
from ifsclust.values import sealed_floats

FORMAT = "ifsclust-model"
VERSION = 1

Document = dict[str, Any]

_SPACE = ("origin", "factors", "shares", "norm", "multipliers")
_GRADING = {
    "means": (),
    "medians": (),
    "kernels": ("width",),
    "ellipsoids": ("factors",),
    "possibilities": ("widths",),
}


def to_document(model: Model) -> Document:
    rule = next(name for name, kind in PROTOTYPES.items() if type(model.prototypes) is kind)
    per_criterion = model.criteria, model.weights.tolist(), model.ranges, model.encoding.scales
    return {
        "format": FORMAT,
        "format_version": VERSION,
        "method": model.method,
        "groups": [
            {"name": name, **_values(group, "size", "rank", "traits", "radius")}
            for name, group in zip(group_names(len(model.groups)), model.groups, strict=True)
        ],
        "reading": {
            **_values(model.reading, "id", "expert", "merge", "missing"),
            "expert_weights": dict(model.reading.expert_weights),
        },
        "criteria": [
            {
                **_values(criterion, "name", "kind", "direction", "unit", "levels"),
                "terms": {term.word: [term.mu, term.nu] for term in criterion.terms},
                "weight": weight,
                "range": ends,
                "scale": _values(scale, "low", "span", "fences", "shrink"),
            }
            for criterion, weight, ends, scale in zip(*per_criterion, strict=True)
        ],
        "space": _values(model.space, *_SPACE),
        "grading": {"rule": rule, **_values(model.prototypes, "m", "centers", *_GRADING[rule])},
        "assignment": _values(model.assignment, "rule", "threshold"),
    }


def from_document(document: Document) -> Model:
    criteria, reading = document["criteria"], document["reading"]
    encoding = Encoding(
        tuple(map(_criterion, criteria)),
        tuple(_scale(criterion["scale"]) for criterion in criteria),
    )
    space = {key: document["space"][key] for key in _SPACE}
    return Model(
        method=document["method"],
        reading=Reading(
            reading["id"],
            reading["expert"],
            reading["merge"],
            tuple(reading["expert_weights"].items()),
            tuple(reading.get("missing", ())),
        ),
        encoding=encoding,
        ranges=tuple(_ends(criterion["range"]) for criterion in criteria),
        weights=sealed_floats([criterion["weight"] for criterion in criteria]),
        space=Space(encoding.layout, unit=1.0, **space),
        prototypes=_prototypes(document["grading"]),
        assignment=Assignment(document["assignment"]["rule"], document["assignment"]["threshold"]),
        groups=tuple(
            SavedGroup(group["size"], group["radius"], tuple(group["traits"]), group["rank"])
            for group in document["groups"]
        ),
    )


def _values(value: attrs.AttrsInstance, *keys: str) -> Document:
    parts = ((key, getattr(value, key)) for key in keys)
    return {key: p.tolist() if isinstance(p, np.ndarray | np.generic) else p for key, p in parts}


def _prototypes(grading: Document) -> Prototypes:
    """What only steered the fit is not saved, and gets a value that leaves the grades alone."""
    rule = grading["rule"]
    learned = {key: grading[key] for key in ("m", "centers", *_GRADING[rule])}
    if rule == "ellipsoids":
        learned["ridges"] = np.any(learned["factors"], axis=2)
    elif rule == "possibilities":
        learned["held"] = np.zeros(len(learned["widths"]))
    return PROTOTYPES[rule](**learned)


def _criterion(entry: Document) -> Criterion:
    terms = tuple(Term(word, mu, nu) for word, (mu, nu) in entry["terms"].items())
    levels = tuple(entry["levels"])
    return Criterion(entry["name"], entry["kind"], entry["direction"], entry["unit"], levels, terms)


def _scale(entry: Document) -> Scale:
    low, span, shrink = (float(entry[key]) for key in ("low", "span", "shrink"))
    return Scale(low, span, _ends(entry["fences"]), shrink)


def _ends(entry: list[float] | None) -> tuple[float, float] | None:
    if entry is None:
        return None
    low, high = map(float, entry)
    return low, high
