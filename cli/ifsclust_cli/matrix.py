"""`ifsclust matrix`: calculate with fuzzy and IF matrices."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import click

from ifsclust import FuzzyMatrix, IFMatrix, InputError
from ifsclust.algebra.graded import NORMS
from ifsclust.io.matrix_file import matrix_to_csv, read_matrix, write_matrix
from ifsclust.report.names import printable
from ifsclust.system.atomic import check_output
from ifsclust_cli.help import Group
from ifsclust_cli.output import show_notes

Matrix = FuzzyMatrix | IFMatrix

_GRADE = click.FloatRange(0, 1)


@click.group(cls=Group)
def matrix() -> None:
    """Calculate with fuzzy and IF matrices.

    FILE holds grades, IF cells such as (0.6, 0.3), or column pairs NAME_mu and NAME_nu, and may
    be - for standard input. Rows and columns that have names are matched by name. The result
    is CSV with every digit, so it can be the input of the next operation.

    \b
    Examples:
      ifsclust matrix closure examples/matrices/relation.csv --out closed.csv
      ifsclust matrix closure examples/matrices/relation.csv | ifsclust matrix cut - --alpha 0.6
    """


def operation(*files: str, example: str) -> Callable[[Callable[..., Matrix]], click.Command]:
    """Make a command of a function from the matrices in `files` to a matrix."""

    def register(function: Callable[..., Matrix]) -> click.Command:
        @functools.wraps(function)
        def run(out: str | None, encoding: str | None, kind: str | None, **options: Any) -> None:
            paths = [options.pop(name) for name in files]
            if out is not None:
                check_output(out, (".csv",), keep=paths)
            result = function(*_read(paths, encoding, kind), **options)
            if out is None:
                _show(matrix_to_csv(result))
            else:
                write_matrix(result, out)

        text = f"{inspect.getdoc(function)}\n\n\b\nExample:\n  ifsclust matrix {example}"
        command = matrix.command(help=text, params=[click.Argument([name]) for name in files])(run)
        command.params += [
            click.Option(["--out"], metavar="FILE.csv", help="Write the result to this file."),
            click.Option(["--encoding"], metavar="NAME", help="The text's encoding, such as gbk."),
            click.Option(["--kind"], type=click.Choice(["if"]), help="Read [a, b] as mu and nu."),
        ]
        return command

    return register


def _read(paths: list[str], encoding: str | None, kind: str | None) -> list[Matrix]:
    if paths.count("-") > 1:
        raise click.UsageError("Only one FILE can be - (standard input).")
    notes: list[str] = []
    found = [read_matrix(path, kind=kind, encoding=encoding, notify=notes.append) for path in paths]
    for path, each in zip(paths, found, strict=True):
        if not isinstance(each, Matrix):
            raise InputError(
                f"{path} holds no grades or IF numbers. Calculate with its {type(each).__name__} "
                "in Python."
            )
    if len(set(map(type, found))) > 1:
        notes.append("Only one matrix is IF, so each grade x of the other counts as (x, 1 - x).")
        found = [each if isinstance(each, IFMatrix) else each.to_if() for each in found]
    show_notes(notes)
    return found


def _show(text: str) -> None:
    if sys.stdout.isatty():
        click.echo("\n".join(map(printable, text.split("\n"))), nl=False)
    else:
        click.echo(text.encode(), nl=False)


def _norm(*choices: str) -> Callable[[Callable[..., Matrix]], Callable[..., Matrix]]:
    return click.option(
        "--norm", type=click.Choice(choices), default="min", show_default=True, help="The t-norm."
    )


_threads = click.option(
    "--threads", type=click.IntRange(min=1), metavar="N", help="At most this many cores."
)


@operation("first", "second", example="union r.csv s.csv")
@_norm(*NORMS)
def union(first: Any, second: Any, norm: str) -> Any:
    """The larger of each two cells, or the conorm of --norm."""
    return first.union(second, norm)


@operation("first", "second", example="intersection r.csv s.csv --norm product")
@_norm(*NORMS)
def intersection(first: Any, second: Any, norm: str) -> Any:
    """The smaller of each two cells, or their --norm."""
    return first.intersection(second, norm)


@operation("file", example="complement examples/matrices/relation.csv")
def complement(given: Matrix) -> Matrix:
    """1 - x of each grade; (nu, mu) of each IF number."""
    return ~given


@operation("file", example="transpose examples/matrices/diagnoses.csv")
def transpose(given: Matrix) -> Matrix:
    """Swap the rows and the columns."""
    return given.T


@operation("first", "second", example="compose r.csv s.csv --norm product")
@_norm("min", "product")
@_threads
def compose(first: Any, second: Any, norm: str, threads: int | None) -> Any:
    """The max-min or max-product composition.

    The columns of FIRST are matched to the rows of SECOND.
    """
    return first.compose(second, norm, threads=threads)


@operation("file", example="power examples/matrices/relation.csv --k 3")
@click.option("--k", type=click.IntRange(min=0), default=2, show_default=True, help="The power.")
@_norm("min", "product")
@_threads
def power(given: Matrix, k: int, norm: str, threads: int | None) -> Matrix:
    """A square matrix composed with itself."""
    return given.power(k, norm, threads=threads)


@operation("file", example="closure examples/matrices/relation.csv")
@_threads
def closure(given: Matrix, threads: int | None) -> Matrix:
    """The max-min transitive closure."""
    return given.transitive_closure(threads=threads)


@operation("file", example="cut examples/matrices/relation.csv --alpha 0.5")
@click.option("--alpha", type=_GRADE, required=True, help="The least grade, or the least mu.")
@click.option("--beta", type=_GRADE, help="The largest nu, in an IF matrix.")
@click.option("--strong", is_flag=True, help="Leave out cells that equal the level.")
def cut(given: Matrix, alpha: float, beta: float | None, strong: bool) -> Matrix:
    """1 where a cell reaches the level, and 0 elsewhere."""
    if isinstance(given, IFMatrix):
        inside = given.cut(alpha, beta, strong=strong)
    elif beta is None:
        inside = given.cut(alpha, strong=strong)
    else:
        raise click.UsageError("--beta needs an IF matrix, and this one holds plain grades.")
    return FuzzyMatrix(inside, given.rows, given.columns)
