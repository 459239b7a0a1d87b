"""How a message names an option: `--cost none` in the command, and `cost='none'` in Python.

Messages are written with the command's flags. Errors, notes and doubts pass through `spelled`,
which turns the flags into keywords unless the command is running.
"""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

# The flags that messages name. Any other word after two hyphens is the user's own text.
_KEYWORDS = """amount area assume benefit blanks c category cost decimal distance encoding entropy
    exclude expert expert-weights header id ignore init kind lam layout marks merge method methods
    missing names noise number out range raters-of real require role roll-up scale sheet since sizes
    slip stability target terms total truth use v weights"""
_IN_PYTHON = {
    **{name: f"{name.replace('-', '_')}=" for name in _KEYWORDS.split()},
    "class": "classes=",
    "dask": "cluster_parts",
    "save": "save_model",
    "why": "why()",
}
# A word after a flag is its value if it is one of these, a range or a method's name. Any other
# word continues the sentence.
_VALUES = r"none|auto|rows|sheets|interval|triangular|critic|precomputed|\d+\.\.\d+"
_METHOD = r"(?<=--method[ ])[a-z][\w-]*"
_QUOTED = r"""(?<!\w)(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")(?!\w)"""
_FLAG = re.compile(
    rf"""{_QUOTED} | (?<![^\s(]) --(?P<flag>[a-z][a-z-]*) (?![\w=/] | \.\w)
    (?:[ ](?:
        (?P<word>(?:{_VALUES} | {_METHOD})\b | ,)
        | (?P<literal>{_QUOTED} | \d+\b)
        | (?:COLS | FILE | local)\b
    ))?""",
    re.VERBOSE,
)
_in_command = False


@contextmanager
def naming_flags() -> Iterator[None]:
    """While the command runs, messages keep their flags, in every thread."""
    global _in_command
    before, _in_command = _in_command, True
    try:
        yield
    finally:
        _in_command = before


def spelled(message: str) -> str:
    """The message for whoever is calling. Quoted text is the user's own, and stays as it is."""
    return message if _in_command else _FLAG.sub(_as_keyword, message)


def as_typed(name: str) -> str:
    """A user's name for a message. It is quoted only if it could be taken for a flag."""
    return name if spelled(name) == name else repr(name)


def all_spelled(messages: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(spelled, messages))


def _as_keyword(found: re.Match[str]) -> str:
    if (name := _IN_PYTHON.get(found["flag"])) is None:
        return found[0]
    if not name.endswith("="):
        return name
    return name + (repr(found["word"]) if found["word"] else found["literal"] or "")


def as_flag(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def option_name(keyword: str) -> str:
    """An option as the caller would write it: `--max-iter` in the command, else `max_iter=`."""
    return as_flag(keyword) if _in_command else f"{keyword}="


def as_arguments(keywords: Mapping[str, Any]) -> list[str]:
    """Keywords as the words of a command, where a list is its flag several times."""
    words = []
    for name, given in keywords.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            words += [as_flag(name), str(value)]
    return words


def to_paste(**keywords: Any) -> str:
    """Options with their values, ready to paste into a shell or into a call."""
    if _in_command:
        words = as_arguments(keywords)
        return " ".join(word if word.isalnum() else shlex.quote(word) for word in words)
    return ", ".join(f"{name}={value!r}" for name, value in keywords.items())
