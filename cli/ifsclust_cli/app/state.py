"""The app's state: the files that were opened, and the settings that the command would read."""

import io
import shlex
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any, Self

import attrs
import click

import ifsclust as ic
from ifsclust_cli import config
from ifsclust_cli.config import Settings
from ifsclust_cli.main import main

# Each goal is the name of a command, and of the library's function that takes its options.
GOALS = ("rank", "cluster", "classify")


@attrs.frozen(eq=False)
class Upload:
    """A table's file and those that came with it, by name. They are held only in memory."""

    name: str
    files: Mapping[str, bytes]

    def file(self, path: str) -> io.BytesIO:
        """The uploaded file that a path names. The path itself is never followed."""
        if (name := base_name(path)) not in self.files:
            raise ic.InputError(f"The settings need {name}. Open it together with the table.")
        file: Any = io.BytesIO(self.files[name])
        file.name = name
        return file  # type: ignore[no-any-return]


@attrs.frozen(eq=False)
class Version:
    """The settings at one moment. A change makes a new version, so undo only goes back to one.

    Attributes:
        previous: The number of the version that this one was made from.
        comparisons: The pairwise comparisons that the user gave, if the weights came from those.
    """

    upload: Upload
    settings: Settings
    goal: str = "rank"
    previous: int | None = None
    comparisons: Mapping[tuple[str, str], float] = attrs.Factory(dict)

    @classmethod
    def first(cls, files: Mapping[str, bytes]) -> Self:
        """From a table, perhaps with a settings file and the files that this names."""
        files = {base_name(name): raw for name, raw in files.items()}
        saved = [name for name in files if name.lower().endswith(".toml")]
        settings = config.parse(files[saved[0]], saved[0]) if saved else {}
        options = _keywords(settings, "rank")
        named = []
        for name, value in (options[0] | options[1]).items():
            if file := config.named_file(name, value):
                named.append(base_name(file[1]))
                settings[name] = file[0] + named[-1]
        tables = [name for name in files if name not in (*saved[:1], *named)]
        if len(tables) != 1:
            raise ic.InputError("Open one table at a time. Its settings file can come with it.")
        grouped = "cluster" if settings.keys() & {"c", "names"} else "rank"
        version = cls(
            Upload(tables[0], files), settings, "classify" if "classes" in settings else grouped
        )
        # A file with no cells to show, or one that is missing, is refused on the first screen.
        version.book.grid(version.sheets[0])
        for name in named:
            version.upload.file(name)
        return version

    def changed(self, **changes: Any) -> Self:
        """With these settings. An empty one is removed."""
        kept = {k: v for k, v in (self.settings | changes).items() if v or v == 0}
        return attrs.evolve(self, settings=kept)

    def is_like(self, other: Self) -> bool:
        return (self.upload, self.settings, self.goal) == (other.upload, other.settings, other.goal)

    def adding(self, **entries: list[str]) -> Self:
        more = {name: [*dict.fromkeys(self.entries(name) + new)] for name, new in entries.items()}
        return self.changed(**more)

    def answered(self, keywords: Mapping[str, Any]) -> Self:
        """With the keywords of a doubt's choice, as if its options were added to a command."""
        repeatable = {each.name for each in _context("rank").command.params if each.multiple}
        lists = {k: config.as_texts(given) for k, given in keywords.items() if k in repeatable}
        return self.adding(**lists).changed(**{k: keywords[k] for k in keywords if k not in lists})

    def entries(self, name: str) -> list[str]:
        return config.as_texts(self.settings.get(name, []))

    @property
    def book(self) -> ic.Book:
        return _book(self.upload, self.settings.get("encoding"))

    @property
    def sheets(self) -> list[str]:
        return self.book.shown or self.book.titles

    def table(self) -> ic.DecisionTable:
        found = _table(self.upload, tuple(_keywords(self.settings, self.goal)[0].items()))
        if isinstance(found, ic.InputError):
            raise found.with_traceback(None)
        return found

    def likeliest_table(self) -> ic.DecisionTable | None:
        """The table under the first answer to each of the reader's questions, if that gives one.

        Unlike `assume`, this leaves each step in the cache for when the user gives that answer.
        """
        try:
            return self.table()
        except ic.InputError as error:
            later = self.answered(error.doubts[0].choices[0].keywords) if error.doubts else self
        return None if later.settings == self.settings else later.likeliest_table()

    def options(self, goal: str) -> Settings:
        """The keywords that the library's function for a goal takes beside the table."""
        options = _keywords(self.settings, goal)[1]
        if file := config.named_file("weights", options.get("weights")):
            priority = filter(None, [file[0].removesuffix(":")])
            options["weights"] = ic.read_judgments(self.upload.file(file[1]), *priority)
        return options

    def result(self, progress: Callable[[ic.Progress], None]) -> ic.Ranking | ic.Grouping:
        if self.goal == "cluster":
            return ic.cluster(self.table(), progress=progress, **self.options("cluster"))
        if self.goal == "classify":
            options = self.options("classify")
            return ic.classify(self.table(), options.pop("classes", ()), **options)
        return ranking(self)

    def file_name(self, ending: str) -> str:
        return Path(self.upload.name).stem + ending

    @property
    def command(self) -> str:
        """The command that repeats the run, in a folder with the table and its settings."""
        words = ["ifsclust", self.goal, self.upload.name, "--config", self.file_name(".toml")]
        # Windows knows only double quotes, and a POSIX shell takes them too around most names.
        quoted = (
            x if x == shlex.quote(x) else shlex.quote(x) if set(x) & set('"$`!') else f'"{x}"'
            for x in words
        )
        return " ".join(quoted)

    def settings_text(self) -> str:
        """The settings file, as `--save-config` would write it."""
        settings = self.settings
        if settings.keys() & {"reading", *config.BY_PLACE}:
            settings = settings | config.as_reading(settings, self.table().reading)
        said = (f"{a!r} against {b!r}: {x:.3g}" for (a, b), x in self.comparisons.items())
        comments = ["Settings for ifsclust --config.", *(f"Compared {line}" for line in said)]
        return config.edited("".join(f"# {line}\n" for line in comments), settings)


def base_name(path: str) -> str:
    """A file's name without its folders, under either system's spelling."""
    return PureWindowsPath(path).name.lstrip("-~") or "table"


@lru_cache(4)
def ranking(version: Version) -> ic.Ranking:
    return ic.rank(version.table(), **version.options("rank"))


def clear_caches() -> None:
    """Forget all that was read or ranked. A cancelled job may have left some of it unfinished."""
    for cached in (_book, _table, ranking):
        cached.cache_clear()


def _context(goal: str) -> click.Context:
    root = click.Context(main)
    command = main.get_command(root, goal)
    assert command is not None
    return click.Context(command, root)


def _keywords(settings: Settings, goal: str) -> tuple[Settings, Settings]:
    try:
        return config.keywords(_context(goal), settings)
    except click.UsageError as error:
        raise ic.InputError(error.format_message()) from None


@lru_cache(3)
def _book(upload: Upload, encoding: str | None) -> ic.Book:
    return ic.open_book(upload.file(upload.name), encoding)


@lru_cache(6)
def _table(upload: Upload, keywords: tuple[Any, ...]) -> ic.DecisionTable | ic.InputError:
    """An error is returned so that it is cached too, since trying a doubt's choices is slow."""
    options = dict(keywords)
    if "terms" in options and (file := config.named_file("terms", options["terms"])):
        options["terms"] = ic.read_terms(upload.file(file[1]), options.get("kind"))
    try:
        table = ic.read_table(_book(upload, options.get("encoding")), **options)
    except ic.InputError as error:
        return error
    # The page records the file's name and checksum only if the table has a file.
    return attrs.evolve(table, file=Path(upload.name))
