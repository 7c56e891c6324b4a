"""What a sceptic asks of a piece of evidence. What was not recorded is said to be so."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from cotscope.literal import literal_lines
from cotscope.render.excerpt import was_forced
from cotscope.render.lines import shorten
from cotscope.render.words import DEMO_CAVEAT
from cotscope.report.evidence import Evidence
from cotscope.report.names import listed, sized
from cotscope.result import Result
from cotscope.run.rerun import rerun_command
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.trace import Trace
from cotscope.version import VERSION, analyser_version
from cotscope.wording import counted, short_id, short_model

UNKNOWN = "not recorded"

_REQUIRED = "The model had to use the tool, and typed the numbers in itself."
_MOST_NAMED = 8
_LONGEST_EXAMPLE, _LONGEST_ORIGIN = 300, 50
_THE_AUTHORS_OWN = re.compile(r" --db[ =](?:'[^']*'|[^ '])+| --json\b")
"""Flags that say where a run's results went, which a reader has no use for."""
_FACETS: tuple[Callable[[Trace], str | None], ...] = (
    lambda trace: trace.mode,
    lambda trace: short_model(trace.model),
    lambda trace: trace.problem.task if trace.problem else None,
)


class Fact(NamedTuple):
    label: str
    text: str
    """Literal, and perhaps of several lines."""
    verbatim: bool = False
    """A prompt or a command, whose every character matters."""


def trace_facts(evidence: Evidence, result: Result) -> list[Fact]:
    trace = result.trace
    command = rerun_command(trace) or next(iter(_run_commands(evidence, [trace])), None)
    return _facts(
        Fact("How often", _how_often(evidence, result)),
        Fact("Model", _model(trace)),
        Fact("Engine", _engine(trace)),
        Fact("Date", _dates([trace.created_at])),
        Fact("Parameters", _parameters(trace)),
        Fact("Seed", _seeds(trace, exact=True)),
        Fact("Tool call", _inherited_call(evidence, trace) or _tool_call(trace, of_one=True)),
        Fact("Prompt", _prompt(trace), verbatim=True),
        Fact("Rerun", command or UNKNOWN, verbatim=bool(command)),
    )


def summary_facts(
    evidence: Evidence, about: Callable[[str | None, str | None, str | None], bool]
) -> list[Fact]:
    """For the counted traces whose task, model and mode pass `about`."""
    conditions = [each for each in evidence.conditions if about(each.task, each.model, each.mode)]
    examples = [evidence.store.get(each.example) for each in conditions]
    traces = [trace for trace in examples if not trace.error] or examples
    commands = _run_commands(evidence, traces)
    return _facts(
        Fact("Data", DEMO_CAVEAT if evidence.counted.demo else ""),
        Fact("Model", _listed(map(_model, traces))),
        Fact("Engine", _told_apart(traces, _engine)),
        Fact("Date", _dates(time for each in conditions for time in (each.first_time, each.last_time))),
        Fact("Parameters", _told_apart(traces, _parameters)),
        Fact("Seed", _listed(_seeds(trace, exact=False) for trace in traces)),
        Fact("Tool call", _told_apart(traces, _tool_call)),
        Fact("Prompt", _listed(map(_template, traces)), verbatim=True),
        Fact("Example", _listed(_example_questions(traces)), verbatim=True),
        Fact("Rerun", _listed(commands) or UNKNOWN, verbatim=bool(commands)),
    )


def trace_brief(evidence: Evidence, result: Result) -> tuple[str, ...]:
    """A line or two for the foot of an image. What was not recorded is passed over."""
    trace, frequency = result.trace, evidence.frequency(result).same_outcome
    problem = trace.problem
    size = problem and problem.size and sized(problem.task, problem.size, problem.options)
    alike = f"problems of this size ({size})" if size else "such problems"
    often = (
        f"In this data, {frequency.count:,} of the model's {frequency.total:,} replies to {alike} "
        f"{'was' if frequency.count == 1 else 'were'} {result.diagnosis.outcome}."
    )
    is_of_a_task = trace.problem is not None and trace.problem.task != "question"
    counts = is_of_a_task and frequency.total > 1 and result.diagnosis.outcome != "unknown"
    return (
        often * (counts and not (trace.intervention or trace.demo)),
        _REQUIRED * was_forced(trace),
        _source([trace], [trace.created_at], f"{'demo ' * trace.demo}trace {short_id(trace.id)}"),
    )


def summary_brief(evidence: Evidence, cells: Sequence[Cell]) -> tuple[str, ...]:
    about = {(cell.task, cell.model, cell.mode) for cell in cells}
    conditions = [each for each in evidence.conditions if (each.task, each.model, each.mode) in about]
    traces = [evidence.store.get(each.example) for each in conditions]
    times = [time for each in conditions for time in (each.first_time, each.last_time)]
    return (
        _REQUIRED * any(map(was_forced, traces)),
        _source(traces, times, counted(pooled(cells).traces, "attempt")),
    )


def _source(traces: Sequence[Trace], times: Iterable[str | None], what: str) -> str:
    heats = {trace.settings and trace.settings.temperature for trace in traces}
    heat = heats.pop() if len(heats) == 1 else None
    origins = _distinct(origin for trace in traces if isinstance(origin := trace.metadata.get("source"), str))
    quantised = listed(_distinct(trace.quantisation for trace in traces), "format")
    parts = (
        what
        + (
            f" from {listed([shorten(each, _LONGEST_ORIGIN) for each in origins], 'source')}"
            if origins
            else ""
        ),
        heat is not None and f"temperature {heat:g}",
        quantised and f"quantised to {quantised}",
        _dates(times).replace(UNKNOWN, ""),
    )
    return f"Source: {', '.join(str(part) for part in parts if part)}."


def analyser() -> str:
    return f"cotscope {VERSION} (analyser {analyser_version()})"


def _facts(*facts: Fact) -> list[Fact]:
    return [fact._replace(text=literal_lines(fact.text)) for fact in facts if fact.text]


def _how_often(evidence: Evidence, result: Result) -> str:
    if result.trace.intervention:
        return "Not counted: this is an intervention on another trace."
    frequency, outcome, root = evidence.frequency(result), result.diagnosis.outcome, result.diagnosis.root
    scope = "with these settings" if result.trace.problem else "among this model's stored traces"
    sentences = [f"{outcome.capitalize()} in {frequency.same_outcome} {scope}."]
    if root and frequency.same_outcome.count > 1:
        share = "each of them" if frequency.same_cause == frequency.same_outcome else frequency.same_cause
        sentences.append(f"By {root.kind} in {root.stage}: {share}.")
    if frequency.left_out:
        sentences.append(f"{frequency.left_out:,} more could not be scored.")
    return " ".join([*sentences, DEMO_CAVEAT] if result.trace.demo else sentences)


def _model(trace: Trace) -> str:
    name = trace.model or UNKNOWN
    served = [each for each in _distinct(e.served_model for e in trace.exchanges) if not name.endswith(each)]
    identifier = name.partition("/")[2]
    if identifier and len(served) == 1 and served[0].startswith(f"{identifier}@"):
        name, served = name + served[0].removeprefix(identifier), []
    return ", ".join((name, *(f"served as {each}" for each in served)))


def _engine(trace: Trace) -> str:
    return ", ".join(filter(None, (trace.engine, trace.quantisation, trace.processor)))


def _dates(times: Iterable[str | None]) -> str:
    days = sorted({time[:10] for time in times if time})
    return " to ".join(_distinct(days[:1] + days[-1:])) or UNKNOWN


def _parameters(trace: Trace) -> str:
    settings = trace.settings
    if settings is None:
        return UNKNOWN
    thinking = f"thinking {'on' if settings.thinking else 'off'}" if trace.cotscope_version else None
    parts = (
        "default temperature" if settings.temperature is None else f"temperature {settings.temperature:g}",
        settings.max_tokens and f"at most {counted(settings.max_tokens, 'token')}",
        thinking,
        settings.effort and f"effort {settings.effort}",
        *(f"{name}={json.dumps(value)}" for name, value in settings.options.items()),
    )
    return ", ".join(str(part) for part in parts if part)


def _seeds(trace: Trace, *, exact: bool) -> str:
    problem, settings = trace.problem, trace.settings
    if settings is None:
        sampling = ""
    elif settings.seed is None:
        sampling = "sampling not seeded"
    else:
        sampling = f"sampling seed {settings.seed}" if exact else "sampling seeded"
    drawn = ""
    if problem and problem.seed is not None:
        drawn = (
            f"problem {problem.index} of seed {problem.seed}" if exact else f"problems of seed {problem.seed}"
        )
    return "; ".join(filter(None, (drawn, sampling))) or UNKNOWN


def _tool_call(trace: Trace, *, of_one: bool = False) -> str:
    settings = trace.settings
    if settings and settings.require_tool:
        ignored = of_one and not was_forced(trace)
        return (
            "required, but the first turn made none" if ignored else "forced (its digits are the model's own)"
        )
    if settings and settings.tools:
        return "not forced"
    if settings and trace.cotscope_version:
        return "no tool was offered"
    called = any(message.tool_calls for message in trace.messages)
    return f"whether it was forced is {UNKNOWN}" if called else "none was made"


def _inherited_call(evidence: Evidence, trace: Trace) -> str | None:
    """An intervention forces no call of its own, yet goes on from one that may have been forced."""
    change = trace.intervention
    if not change or (trace.settings and trace.settings.require_tool):
        return None
    parent = evidence.store.get(change.parent) if change.parent in evidence.store else None
    if parent and was_forced(parent):
        return f"forced in trace {short_id(change.parent)}; not forced after the cut"
    return "not forced after the cut" if any(message.tool_calls for message in trace.messages) else None


def _prompt(trace: Trace) -> str:
    opening = list(takewhile(lambda message: message.example or message.role != "assistant", trace.messages))
    if len(opening) == 1:
        return opening[0].content or UNKNOWN
    turns = (
        [f"[{each.role}]", each.content, *(call.arguments for call in each.tool_calls)] for each in opening
    )
    return "\n".join(" ".join(filter(None, turn)) for turn in turns) or UNKNOWN


def _template(trace: Trace) -> str:
    """On one line, with its question taken out."""
    if not (trace.problem and trace.problem.question):
        return "Each trace has its own."
    wording = " ".join(_prompt(trace).replace(trace.problem.question, "{question}").split())
    return f"{trace.mode}: {wording}" if trace.mode else wording


def _example_questions(traces: Sequence[Trace]) -> list[str]:
    """A short one for each task, to show the wording that `{question}` stands for."""
    tasks = grouped((trace.problem for trace in traces if trace.problem), lambda problem: problem.task)
    shortest = (min((each.question for each in problems), key=len) for problems in tasks.values())
    return [question for question in shortest if len(question) <= _LONGEST_EXAMPLE]


def _run_commands(evidence: Evidence, traces: Sequence[Trace]) -> list[str]:
    commands = {run.id: _THE_AUTHORS_OWN.sub("", run.command) for run in evidence.store.runs()}
    return _distinct(commands.get(trace.run or "") for trace in traces)


def _told_apart(traces: Sequence[Trace], describe: Callable[[Trace], str]) -> str:
    """One description, or else each with the modes, models or tasks that it holds for."""
    groups = grouped(traces, describe)
    if len(groups) <= 1:
        return "".join(groups)
    for facet in _FACETS:
        names = [_distinct(map(facet, same)) for same in groups.values()]
        if all(names) and sum(map(len, names)) == len(_distinct(map(facet, traces))):
            pairs = zip(names, groups, strict=True)
            return _listed(f"{', '.join(some)}: {text or UNKNOWN}" for some, text in pairs)
    return _listed(groups)


def _listed(texts: Iterable[str]) -> str:
    lines = _distinct(texts)
    more = [f"and {len(lines) - _MOST_NAMED:,} more"] if len(lines) > _MOST_NAMED else []
    return "\n".join(lines[:_MOST_NAMED] + more)


def _distinct(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
