"""`--help` shows the options that most runs need, and `--help-all` shows them all, in groups."""

import click

from ifsclust.text.spelling import as_flag

_USUAL = {
    "cluster": "c sizes cost weights id ignore sheet roll-up out report save json",
    "classify": "class cost weights id ignore sheet roll-up total out report save json",
    "inspect": "sheet area header layout role id ignore cost terms save-config json",
    "weights": "weights ask member save priority cost id ignore sheet format json",
    "rank": "cost weights require method why stability id ignore sheet out report json",
    "item": "c class cost weights require id ignore sheet report config json",
    "compare": "c methods rankings cost weights truth id ignore sheet explain json",
    "assign": "out id ignore sheet missing json",
}
_OWN, _METHODS = "Options", "Single methods"
_GROUPS = {
    "Choosing items and columns": "id use ignore category number truth require exclude",
    "What counts as better": "weights entropy cost benefit marks amount range target",
    "Doubtful cells": "assume missing blanks real slip",
    "Experts and rating words": "expert expert-weights merge raters-of terms kind",
    "Finding the table in the file": "sheet area header layout role roll-up encoding decimal",
    "Output": "out report title show plot plot-kind plot-criteria json format explain",
    "Settings file": "config save-config",
    "Tuning the grouping": "scale m init seed stop tol max-iter search accelerate assign threshold "
    "noise threads dask",
}
_GROUP_OF = {f"--{name}": title for title, names in _GROUPS.items() for name in names.split()}


def _show_all(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        ctx.meta["all options"] = True
        click.echo(ctx.get_help())
        ctx.exit()


_HELP_ALL = click.Option(
    ["--help-all"],
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_all,
    help="Show every option, in groups, and exit.",
)


class Command(click.Command):
    """A command with `--help-all`. If it is not in `_USUAL`, `--help` shows everything too."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), _HELP_ALL]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.name not in _USUAL:
            super().format_options(ctx, formatter)
            return
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        rows = {
            max(each.opts, key=len): row for each in options if (row := each.get_help_record(ctx))
        }
        if "all options" in ctx.meta:
            groups = _grouped(list(rows))
        else:
            groups = {_OWN: list(map(as_flag, f"{_USUAL[self.name]} help help-all".split()))}
        for title, flags in groups.items():
            if flags:
                with formatter.section(title):
                    formatter.write_dl([rows[flag] for flag in flags], col_max=24)


class Group(Command, click.Group):
    command_class = Command


def _grouped(flags: list[str]) -> dict[str, list[str]]:
    from ifsclust.clustering.methods.registry import method_options

    group_of = dict.fromkeys(map(as_flag, method_options()), _METHODS) | _GROUP_OF
    return {
        title: [flag for flag in flags if group_of.get(flag, _OWN) == title]
        for title in (_OWN, *_GROUPS, _METHODS)
    }
