"""The one pass over the database that statistics are made from."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cotscope.finding import Outcome, Stage
from cotscope.store.filter import FROM_TRACES, Filter
from cotscope.store.store import Store
from cotscope.store.write import storable

_SETTINGS = ("effort", "thinking", "temperature", "max_tokens", "require_tool", "options")


class Setup(NamedTuple):
    """How an attempt was made."""

    task: str | None
    family: str | None
    model: str | None
    mode: str | None
    size: int | None
    options: tuple[tuple[str, str], ...]
    """The task's options, with `effort` and `thinking` where they were set."""
    settings: tuple[tuple[str, str], ...]
    """What else can move accuracy, such as the temperature and the prompt's hash."""


class Attempt(NamedTuple):
    problem: str
    """The same for every attempt at one problem, whatever its run, mode or separator."""
    outcome: Outcome
    answer: str | None
    """Of a wrong attempt only."""
    expected: str | None
    answer_edits: str | None
    """JSON."""
    root_stage: Stage | None
    root_kind: str | None
    steps_checked: int
    all_corrected: bool | None
    """Whether the model corrected every fault of its own; None when it made none."""
    thought_anyway: bool
    output_tokens: int | None


_ATTEMPTS = f"""
SELECT t.task, t.family, t.model, t.mode, t.size, t.options, t.prompt_hash, t.quantisation,
    json_extract(t.settings, {", ".join(f"'$.{name}'" for name in _SETTINGS)}),
    coalesce(
        t.family || t.operands,
        t.question,
        (SELECT group_concat(content) FROM messages WHERE trace = t.number AND role = 'user' AND NOT example),
        t.id
    ),
    d.outcome, iif(d.outcome = 'wrong', d.answer, NULL), d.expected, d.answer_edits,
    d.root_stage, d.root_kind, d.steps_checked,
    iif(d.findings, (SELECT min(corrected) FROM findings WHERE trace = t.number AND blame = 'model'), NULL),
    t.thought_anyway, t.output_tokens
{FROM_TRACES}"""
_SETUP_COLUMNS = 9


def attempts(store: Store, where: Filter) -> Iterator[tuple[Setup, Attempt]]:
    condition, parameters = where.sql()
    for row in store.db.execute(f"{_ATTEMPTS} WHERE {condition}", [*map(storable, parameters)]):
        yield _setup(*row[:_SETUP_COLUMNS]), Attempt._make(row[_SETUP_COLUMNS:])


@lru_cache(maxsize=4096)
def _setup(
    task: str | None,
    family: str | None,
    model: str | None,
    mode: str | None,
    size: int | None,
    options_json: str | None,
    prompt_hash: str | None,
    quantisation: str | None,
    settings_json: str | None,
) -> Setup:
    values = json.loads(settings_json) if settings_json else [None] * len(_SETTINGS)
    settings = dict(zip(_SETTINGS, values, strict=True)) | {
        "prompt": prompt_hash,
        "quantisation": quantisation,
    }
    options = json.loads(options_json or "{}")
    if effort := settings.pop("effort"):
        options["effort"] = effort
    if settings.pop("thinking"):
        options["thinking"] = "on"
    others = tuple((name, str(value)) for name, value in settings.items())
    return Setup(task, family, model, mode, size, tuple(sorted(options.items())), others)
