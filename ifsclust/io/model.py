"""Models to and from their JSON files."""

import hashlib
import json
import re

from ifsclust.atomic import Inputs, PathLike, expanded, replacing
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.model import Model
from ifsclust.errors import InputError
from ifsclust.io.model_format import FORMAT, VERSION, Document, from_document, to_document

MODEL_SUFFIXES = (".json",)
_SAVE_AGAIN = "Make one with: ifsclust cluster FILE --save MODEL.json"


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
    try:
        if document.pop("checksum") == _checksum(document):
            return from_document(document)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        pass
    raise InputError(f"The model {name} is damaged or was edited. {_SAVE_AGAIN}")


def _laid_out(document: Document) -> str:
    """Indented, with each list of numbers on one line. No JSON string holds a line break."""
    text = json.dumps(document, indent=2, ensure_ascii=False)
    return re.sub(r"\[\n([-+.e\d,\s]+)\]", lambda row: f"[{' '.join(row[1].split())}]", text) + "\n"


def _checksum(document: Document) -> str:
    """Of the values alone, so that it survives other spacing, key order, or 2 for 2.0."""
    values = json.loads(json.dumps(document, allow_nan=False), parse_int=float)
    text = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
