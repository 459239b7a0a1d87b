"""The manual's examples run, and it mentions every command, option and public name."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import click
import pytest

import ifsclust as ic
from ifsclust_cli.main import COMMANDS, main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
COMMAND_OBJECTS = {name: main.get_command(click.Context(main), name) for name in COMMANDS}


@pytest.fixture
def scratch(examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def run_line(run, line):
    """Run a command line, or a pipe of them, and return all that the last one printed."""
    output, (line, _, file) = None, line.partition(" > ")
    for stage in line.split(" | "):
        result = run(*shlex.split(stage, comments=True)[1:], stdin=output)
        output = result.stdout
    if file:
        Path(file).write_text(result.stdout, "utf-8")
    return result


def check_session(run, session):
    """Each shown line of output must be printed, in order. A line of dots stands for any lines."""
    for line, shown in re.findall(r"^\$ (ifsclust .*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        result = run_line(run, line)
        assert result.exit_code == (1 if "Error:" in shown else 0), f"{line}\n{result.stderr}"
        printed = iter(result.output.splitlines())
        for expected in shown.splitlines():
            if expected.strip() not in ("", "..."):
                assert expected.rstrip() in printed, f"{line}\n{result.output}"


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(run, page):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    assert text.startswith("# ")
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if kind == "python":
            exec(compile(block, page.name, "exec"), names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names.update(test.globs)
        elif kind == "console":
            check_session(run, block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_options_are_documented(name):
    command = COMMAND_OBJECTS[name]
    options = [option for option in command.params if isinstance(option, click.Option)]
    flags = [flag for option in options for flag in option.opts]
    assert f"ifsclust {name}" in MANUAL
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", MANUAL)] == []
    assert [option.name for option in options if not option.help] == []
    assert f"ifsclust {name} " in command.help


def test_every_public_name_is_documented():
    assert [name for name in ic.__all__ if not re.search(rf"[`.]{name}\b", MANUAL)] == []


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize(
    ("script", "answer"),
    [
        ("group_cars.py", "y1, y2, y3"),
        ("suppliers.py", "Highest mean score: G3"),
        ("own_method.py", r"item & minimax & points & topsis & vikor & edas \\"),
        ("diagnosis.py", "Al: malaria"),
        ("kmeans_against_fcm.py", "fcm: 89.3% right"),
    ],
)
def test_an_example_script_prints_its_answer(capsys, script, answer):
    runpy.run_path(f"examples/{script}", run_name="__main__")
    assert answer in capsys.readouterr().out
