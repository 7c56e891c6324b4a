"""The README and the docs stay true of the code."""

import re
from pathlib import Path

import pytest
import typer

import cotscope
from cotscope.cli import make_app
from cotscope.result import Result
from tests.support.traces import tool_trace

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
SCRIPTING = PAGES[ROOT / "docs/scripting.md"]


def commands(group, prefix=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*prefix, name))
        else:
            yield " ".join((*prefix, name)), command


COMMANDS = dict(commands(typer.main.get_command(make_app())))


def flags(command):
    return {
        flag for option in command.params for flag in (*option.opts, *option.secondary_opts) if flag[0] == "-"
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_its_flags_are_documented(cli, name):
    shown = cli(*name.split(), "--help")
    assert shown.returncode == 0
    assert all(flag in shown.stdout for flag in flags(COMMANDS[name]))
    assert "None" not in shown.stdout
    assert max(map(len, shown.stdout.splitlines())) <= 80
    assert COMMANDS[name].help
    manual = "\n".join(PAGES.values())
    assert {flag for flag in flags(COMMANDS[name]) if flag.startswith("--") and flag not in manual} <= {
        "--output"
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_use_real_flags_and_links_lead_somewhere(page):
    for name, rest in re.findall(rf"cotscope ({'|'.join(COMMANDS)})\b([^`|&#\n]*)", PAGES[page]):
        assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= flags(COMMANDS[name]) | {"--help"}, name + rest
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", PAGES[page]):
        linked = (page.parent / target).resolve()
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[linked], re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_the_readme_lists_every_page():
    assert [
        page.name
        for page in PAGES
        if page.parent.name == "docs" and f"docs/{page.name}" not in PAGES[ROOT / "README.md"]
    ] == []


def test_the_scripting_page_names_every_field_and_public_name():
    names = [*Result.of(tool_trace()).to_json(), *cotscope.__all__]
    assert [name for name in names if f"`{name}`" not in SCRIPTING] == []


def test_the_python_example_holds():
    (example,) = re.findall(r"```python\n(.*?)```", SCRIPTING, re.DOTALL)
    assert "assert" in example
    exec(example, {})


def test_the_database_queries_find_a_miscopy(store):
    store.add(Result.of(tool_trace()))
    queries = re.findall(r"```sql\n(.*?)```", PAGES[ROOT / "docs/database.md"], re.DOTALL)
    assert [len(list(store.db.execute(query))) for query in queries] == [1, 1, 1, 1]
