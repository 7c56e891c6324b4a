"""`cotscope check`, and the reading of files that it shares with `import`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cotscope.cli.common import JsonOption, note, print_json
from cotscope.errors import UsageError

if TYPE_CHECKING:
    from cotscope.importers.entries import Entry

_PASTED = "A pasted reply"
_UNREAD_SHOWN = 50
_SIGNS_OF_PROSE = ("It is not JSON (Expecting value", "A trace must be an object")

FilesArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE",
        readable=False,
        help="Trace JSONL, an Inspect AI log or llm's logs.db. - is standard input.",
    ),
]
QuestionOption = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="FILE is a plain reply to this question.", rich_help_panel=_PASTED),
]
ExpectedOption = Annotated[
    str | None,
    typer.Option(
        metavar="VALUE", help="The right answer, if the question does not give it.", rich_help_panel=_PASTED
    ),
]
AuthorOption = Annotated[
    str | None,
    typer.Option("--model", metavar="MODEL", help="The model that wrote it.", rich_help_panel=_PASTED),
]


class Files:
    """The traces in the user's files. What cannot be read is reported, and the rest goes on."""

    def __init__(self, paths: list[Path], question: str | None, expected: str | None, model: str | None):
        from cotscope.importers.pasted import Asked

        if question is None and (expected, model) != (None, None):
            raise UsageError("--expected and --model describe a pasted reply. Give its --question too.")
        if question is not None and not question.strip():
            raise UsageError("--question is empty. Give the question that the reply answers.")
        self.paths = paths
        self.asked = None if question is None else Asked(question, expected, model)
        self.unread = 0

    def __iter__(self) -> Iterator["Entry"]:
        from cotscope.importers.entries import Unread
        from cotscope.importers.files import STANDARD_INPUT, read_file

        for path in self.paths:
            name = "standard input" if path == STANDARD_INPUT else str(path)
            if path == STANDARD_INPUT and sys.stdin.isatty():
                note("Paste the text, then press Ctrl-D on a line of its own.")
            read, prose, unread_before = 0, False, self.unread
            for item in read_file(path, self.asked):
                if isinstance(item, Unread):
                    prose = prose or item.reason.startswith(_SIGNS_OF_PROSE)
                    self._report(f"{name}, {item.place}" if item.place else name, item.reason)
                else:
                    read += 1
                    yield item
            if not read and prose:
                note(f'If {name} is a model\'s reply, give what it answers: --question "…".')
            elif not read and self.unread == unread_before:
                note(f"{name} holds no traces.")

    def _report(self, place: str, reason: str) -> None:
        self.unread += 1
        if self.unread <= _UNREAD_SHOWN:
            note(f"{place}: {reason}")

    def finish(self) -> None:
        """Exit with 1 if anything was left unread."""
        if self.unread > _UNREAD_SHOWN:
            note(f"{self.unread - _UNREAD_SHOWN:,} more could not be read.")
        if self.unread:
            raise typer.Exit(1)


def check_command(
    files: FilesArgument,
    question: QuestionOption = None,
    expected: ExpectedOption = None,
    model: AuthorOption = None,
    everything: Annotated[
        bool,
        typer.Option("--all", help="Draw every trace, and not only those with something wrong."),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Diagnose traces from elsewhere, and store nothing."""
    from cotscope.result import Result

    source = Files(files, question, expected, model)
    if as_json:
        for entry in source:
            print_json(entry.as_given(Result.of(entry.trace).to_json()))
    else:
        from cotscope.render.checked import print_checked

        print_checked((Result.of(entry.trace) for entry in source), everything=everything)
    source.finish()
