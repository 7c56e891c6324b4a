"""The options and habits that commands share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args

import typer

from cotscope.errors import unknown_name

if TYPE_CHECKING:
    from cotscope.store import Filter, Store

T = TypeVar("T")

DEFAULT_DB = Path("runs.db")

DbOption = Annotated[Path, typer.Option("--db", envvar="COTSCOPE_DB", metavar="FILE", help="The database.")]
JsonOption = Annotated[bool, typer.Option("--json", metavar="", help="Print JSON Lines and nothing else.")]
ForceOption = Annotated[bool, typer.Option("--force", metavar="", help="Overwrite an existing file.")]
TraceArgument = Annotated[str, typer.Argument(metavar="ID", help="A trace's id, or a unique prefix of it.")]


def _filter_option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Filters", show_default=False)


TaskFilter = Annotated[list[str] | None, _filter_option("--task", "NAME", "Only this task. Repeatable.")]
ModelFilter = Annotated[list[str] | None, _filter_option("--model", "MODEL", "Only this model. Repeatable.")]
ModeFilter = Annotated[list[str] | None, _filter_option("--mode", "MODE", "Only this mode. Repeatable.")]
OutcomeFilter = Annotated[
    list[str] | None, _filter_option("--outcome", "OUTCOME", "Only this outcome, such as wrong. Repeatable.")
]
KindFilter = Annotated[
    list[str] | None, _filter_option("--kind", "KIND", "With a finding of this kind. Repeatable.")
]
RunFilter = Annotated[
    list[str] | None, _filter_option("--run", "ID", "Only this run: an id, a prefix or 'last'. Repeatable.")
]
TextFilter = Annotated[str | None, _filter_option("--text", "TEXT", "With this text in a message or a note.")]
StarredFilter = Annotated[bool, _filter_option("--starred", "", "Only starred traces.")]
DemoFilter = Annotated[
    bool | None, _filter_option("--demo/--no-demo", "", "Only the demo traces, or none of them.")
]


@contextmanager
def database(path: Path, *, create: bool = False, rediagnose: bool = True) -> Iterator["Store"]:
    """The store, with every diagnosis current unless the command reads none of them."""
    from cotscope.store import open_store

    with open_store(path, create=create) as store:
        if rediagnose:
            store.rediagnose(lambda numbers: track(numbers, "Rediagnosing"))
        yield store


def track(items: Sequence[T], description: str) -> Iterable[T]:
    """The items, with a progress bar where standard error is a terminal."""
    if not sys.stderr.isatty():
        return items
    from rich import progress
    from rich.console import Console

    return progress.track(items, description, console=Console(stderr=True), transient=True)


def make_filter(
    store: "Store",
    *,
    ids: Sequence[str] | None = None,
    tasks: Sequence[str] | None = None,
    models: Sequence[str] | None = None,
    modes: Sequence[str] | None = None,
    outcomes: Sequence[str] | None = None,
    kinds: Sequence[str] | None = None,
    runs: Sequence[str] | None = None,
    text: str | None = None,
    starred: bool = False,
    demo: bool | None = None,
) -> "Filter":
    """The filter options as a Filter, with prefixes resolved and mistyped names refused."""
    from cotscope.finding import Outcome
    from cotscope.store import Filter

    _refuse_unknown("outcome", outcomes, get_args(Outcome))
    if kinds:
        from cotscope.diagnosis.kinds import KINDS

        _refuse_unknown("kind", kinds, list(KINDS))
    return Filter(
        ids=tuple(store.resolve(prefix) for prefix in ids or ()),
        tasks=tuple(tasks or ()),
        models=tuple(models or ()),
        modes=tuple(modes or ()),
        outcomes=tuple(outcomes or ()),
        kinds=tuple(kinds or ()),
        runs=tuple(_resolve_run(store, run) for run in runs or ()),
        text=text,
        starred=starred,
        demo=demo,
    )


def _refuse_unknown(what: str, given: Sequence[str] | None, known: Sequence[str]) -> None:
    for name in given or ():
        if name not in known:
            raise unknown_name(what, name, known)


def _resolve_run(store: "Store", run: str) -> str:
    if run == "last" and (runs := store.runs()):
        return runs[0].id
    return store.resolve(run, "runs")


def nothing_found(store: "Store", where: "Filter") -> str:
    """Why a filter matched no trace, and what to do."""
    if not store.ids(limit=1):
        return f"{store.path} holds no traces yet. Run `cotscope trace --task sum60` or `cotscope demo`."
    for what, given, known in (
        ("task", where.tasks, store.values("task")),
        ("model", where.models, store.values("model")),
        ("mode", where.modes, store.values("mode")),
    ):
        for name in given:
            if known and name not in known:
                return str(unknown_name(f"stored trace with the {what}", name, known))
    return "No stored trace matches those filters."


def print_json(value: Any) -> None:
    from cotscope.codec import dumps

    print(dumps(value), flush=True)


def note(sentence: str) -> None:
    """Tell the user something on standard error. Control characters in it are shown, not obeyed."""
    shown = (c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in sentence)
    print("".join(shown), file=sys.stderr)
