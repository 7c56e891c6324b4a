"""Help in two plain columns. Typer's boxes leave the words a third of an 80-column terminal."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

_WIDEST_NAME = 22


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return ["[OPTIONS]", *(_name(each) if each.required else f"[{_name(each)}]" for each in arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write(formatter, sorted(map(_row, self.get_params(ctx)), key=lambda row: row[0] != "Arguments"))


class Group(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        commands = (
            (getattr(each, "rich_help_panel", None) or "Commands", name, (each.help or "").split("\n\n")[0])
            for name, each in self.commands.items()
        )
        _write(formatter, commands)
        _write(formatter, map(_row, self.get_params(ctx)))


def _name(parameter: Any) -> str:
    if isinstance(parameter, TyperArgument):
        return f"{parameter.metavar}{'...' * (parameter.nargs != 1)}"
    flags = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {parameter.metavar}"


def _row(parameter: Any) -> tuple[str, str, str]:
    section = "Arguments" if isinstance(parameter, TyperArgument) else parameter.rich_help_panel or "Options"
    if parameter.required and section != "Arguments":
        remark = " Required."
    elif parameter.default is None or isinstance(parameter.default, bool) or not parameter.show_default:
        remark = ""
    else:
        remark = f" Default: {parameter.default}."
    return section, _name(parameter), parameter.help + remark


def _write(formatter: Any, rows: Iterable[tuple[str, str, str]]) -> None:
    sections = defaultdict(list)
    for section, name, words in rows:
        sections[section].append((name, words))
    for section, entries in sections.items():
        with formatter.section(section):
            formatter.write_dl(entries, _WIDEST_NAME)
