"""What a sceptic asks of a piece of evidence. What was not recorded is said to be so."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from cotscope.render.literal import literal, literal_lines
from cotscope.render.words import counted
from cotscope.report.evidence import Evidence
from cotscope.result import Result
from cotscope.run.rerun import rerun_command
from cotscope.statistics.summary import grouped
from cotscope.trace import Trace
from cotscope.version import VERSION, analyser_version

UNKNOWN = "not recorded"

_MOST_NAMED = 8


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
        Fact("Date", _dates([trace.created_at])),
        Fact("Parameters", _parameters(trace)),
        Fact("Seed", _seeds(trace, exact=True)),
        Fact("Tool call", _tool_call(trace)),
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
    with_tools = [trace for trace in traces if _tool_call(trace) != _NO_TOOL]
    return _facts(
        Fact("Data", "Demo traces that come with cotscope." if evidence.counted.demo else ""),
        Fact("Model", _listed(map(_model, traces))),
        Fact("Date", _dates(time for each in conditions for time in (each.first_time, each.last_time))),
        Fact("Parameters", _told_apart(traces, _parameters)),
        Fact("Seed", _listed(_seeds(trace, exact=False) for trace in traces)),
        Fact("Tool call", _told_apart(with_tools, _tool_call) or _NO_TOOL),
        Fact("Prompt", _listed(map(_template, traces)), verbatim=True),
        Fact("Rerun", _listed(commands) or UNKNOWN, verbatim=bool(commands)),
    )


def analyser() -> str:
    return f"cotscope {VERSION} (analyser {analyser_version()})"


def _facts(*facts: Fact) -> list[Fact]:
    return [fact._replace(text=literal_lines(fact.text)) for fact in facts if fact.text]


def _how_often(evidence: Evidence, result: Result) -> str:
    if result.trace.intervention:
        return "Not counted: this is an intervention on another trace."
    frequency, root = evidence.frequency(result), result.diagnosis.root
    if not frequency.wrong.total:
        return "No attempt like this one could be scored."
    scope = "Under these settings" if result.trace.problem else "Of this model's stored traces"
    if result.diagnosis.outcome != "wrong":
        return f"{scope}, right in {frequency.right}."
    if root and frequency.same_cause == frequency.wrong:
        return f"{scope}, wrong by {root.kind} in {root.stage} in {frequency.wrong}."
    cause = f" By {root.kind} in {root.stage}: {frequency.same_cause}." if root else ""
    return f"{scope}, wrong in {frequency.wrong}.{cause}"


def _model(trace: Trace) -> str:
    name = trace.model or UNKNOWN
    served = [each for each in _distinct(e.served_model for e in trace.exchanges) if not name.endswith(each)]
    identifier = name.partition("/")[2]
    if identifier and len(served) == 1 and served[0].startswith(f"{identifier}@"):
        name, served = name + served[0].removeprefix(identifier), []
    details = [*(f"served as {each}" for each in served), trace.quantisation, trace.engine]
    return ", ".join(filter(None, (name, *details)))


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


_NO_TOOL = "no tool was offered"


def _tool_call(trace: Trace) -> str:
    settings = trace.settings
    if settings and settings.require_tool:
        return "forced; its digits are the model's own"
    if settings and settings.tools:
        return "not forced"
    if settings and trace.cotscope_version:
        return _NO_TOOL
    called = any(message.tool_calls for message in trace.messages)
    return f"whether it was forced is {UNKNOWN}" if called else "none was made"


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


def _run_commands(evidence: Evidence, traces: Sequence[Trace]) -> list[str]:
    commands = {run.id: run.command for run in evidence.store.runs()}
    return _distinct(commands.get(trace.run or "") for trace in traces)


def _told_apart(traces: Sequence[Trace], describe: Callable[[Trace], str]) -> str:
    """One description, or else each with the models or modes that it holds for."""
    groups = grouped(traces, describe)
    if len(groups) <= 1:
        return "".join(groups)
    several_models = len({trace.model for trace in traces}) > 1
    lines = []
    for text, same in groups.items():
        names = _distinct(" ".join(filter(None, (t.model if several_models else "", t.mode))) for t in same)
        lines.append(f"{literal(', '.join(names))}: {text}" if names else text)
    return _listed(lines)


def _listed(texts: Iterable[str]) -> str:
    lines = _distinct(texts)
    more = [f"and {len(lines) - _MOST_NAMED:,} more"] if len(lines) > _MOST_NAMED else []
    return "\n".join(lines[:_MOST_NAMED] + more)


def _distinct(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
