"""The manual and `--help` cover every command and option, and their examples run."""

import re
import shlex
from pathlib import Path

import click
import pytest

from kdgui.cli import main

DOCS = Path(__file__).parents[2] / "docs"
COMMANDS = (DOCS / "commands.md").read_text(encoding="utf-8")


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", COMMANDS, re.DOTALL | re.MULTILINE | re.IGNORECASE)[1]


def run_examples(run, text):
    examples = [shlex.split(line)[1:] for line in text.splitlines() if line.strip().startswith("kdgui ")]
    assert examples
    for arguments in examples:
        run(*arguments)


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    own = section(f"kdgui {name}")
    text = own + section("Shared options") + "".join(map(section, re.findall(r"\]\(#(\w+)\)", own)))
    for option in main.commands[name].params:
        if isinstance(option, click.Option):
            assert option.help
            assert [flag for flag in option.opts if f"`{flag}`" not in text] == []


@pytest.mark.parametrize("name", main.commands)
def test_the_examples_in_help_run(run, monkeypatch, name):
    monkeypatch.setattr("kdgui.gui.app.run", lambda path: 0)
    run("import", "penguins.csv", "-o", "penguins.kdtree")
    run_examples(run, run(name, "--help").stdout.partition("Examples:")[2])


def test_the_manuals_commands_run(run):
    run_examples(run, "".join(re.findall(r"```sh\n(.*?)```", COMMANDS, re.DOTALL)))


def test_the_manuals_python_runs(run):
    text = (DOCS / "tables.md").read_text(encoding="utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert Path("answers.csv").exists()
