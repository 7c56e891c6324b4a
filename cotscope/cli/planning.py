"""From the flags of `trace` and `sweep` to a plan, refusing those that make no sense together."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any

from cotscope.cli.common import note
from cotscope.cli.problem_options import SweepOptions, TraceOptions
from cotscope.cli.run_options import PaceOptions
from cotscope.errors import UsageError
from cotscope.experiments.sweep import axis, sizes
from cotscope.redaction import withhold
from cotscope.run.job import is_embedded
from cotscope.run.modes import Mode, load_modes
from cotscope.run.plan import Plan, choose_modes, default_model
from cotscope.run.toolbox import ToolSources
from cotscope.tasks import TASKS, WORDING_OPTIONS, Supplied, find_task, problem_sets
from cotscope.tasks.problems import product_sets
from cotscope.trace import Problem, Settings
from cotscope.training.folder import refuse_whole_training, trained_size

Options = TraceOptions | SweepOptions

SWEEP_PROBLEMS = 10
GREATEST_SEARCHED = 1000
LONGEST_WAIT = 1_000_000

_TASK_OPTIONS = ("pattern", "separator", "position", "hint", "neighbours")
_LENGTHS = re.compile(r"([1-9][0-9]{0,8}) ?[xX×] ?([1-9][0-9]{0,8})")
_PACE = ("base_url", "concurrency", "retries", "max_cost", "timeout", "tool_timeout")
_NOT_THE_PLAN = ("batch", "dry_run", "run", *(field.name for field in fields(PaceOptions)))


def given_flags(options: Options) -> dict[str, Any]:
    """Those that shape the plan, as JSON values."""
    values = {field.name: getattr(options, field.name) for field in fields(options)}
    values["option_"] = options.option_ and [withhold(pair) for pair in options.option_]
    return {
        "-n" if name == "n" else f"--{name.rstrip('_').replace('_', '-')}": (
            value.name if isinstance(value, Path) else value
        )
        for name, value in values.items()
        if value is not None and name not in _NOT_THE_PLAN
    }


def given_pace(options: PaceOptions) -> dict[str, Any]:
    """The fields of a Pace that the user set."""
    refuse_infinite("--max-cost", options.max_cost)
    for flag, seconds in (("--timeout", options.timeout), ("--tool-timeout", options.tool_timeout)):
        if seconds is not None and not 0 < seconds <= LONGEST_WAIT:
            raise UsageError(f"{flag} takes a number of seconds above 0, up to {LONGEST_WAIT:,}.")
    pace = {name: getattr(options, name) for name in _PACE}
    pace["max_cost"] = None if options.max_cost is None else Decimal(str(options.max_cost))
    pace["batch"] = getattr(options, "batch", None)
    return {name: value for name, value in pace.items() if value not in (None, "")}


def given_sources(options: PaceOptions) -> ToolSources:
    return ToolSources(tuple(options.tools or ()), tuple(options.mcp or ()))


def make_plan(options: Options) -> Plan:
    refuse_infinite("--temperature", options.temperature)
    if options.run:
        raise UsageError("--run names the run to continue, so it needs --resume.")
    plan = Plan(
        _models(options),
        {},
        n=options.n or (SWEEP_PROBLEMS if isinstance(options, SweepOptions) else 1),
        first=options.first or 0,
        repeats=options.repeats or 1,
        seed=options.seed,
        settings=Settings(
            options.temperature,
            options.max_tokens,
            logprobs=bool(options.logprobs),
            hosted_code=bool(options.hosted_code),
            options=_request_fields(options.option_ or []),
        ),
        efforts=_axis(options, "effort"),
        require_tool=options.require_tool,
        max_turns=options.max_turns,
        given=given_flags(options),
    )
    plan = _with_problems(plan, options)
    modes = _modes(options, plan)
    if options.hosted_code and not any(isinstance(mode.tool, str) for mode in modes.values()):
        raise UsageError("--hosted-code chooses where the code of --mode code runs. Add that mode.")
    if plan.efforts and not any(mode.thinking for mode in modes.values()):
        raise UsageError("--effort applies to native thinking, which these modes turn off. Add --mode think.")
    if plan.require_tool and not any(mode.tool for mode in modes.values()):
        raise UsageError("--require-tool needs a mode with a tool. Add --mode tool.")
    embedded = any(is_embedded(model) for model in plan.models)
    if plan.repeats > 1 and embedded and options.temperature is None:
        note("A local/ model runs at temperature 0, so repeats will be alike. Give a --temperature.")
    return replace(plan, modes=modes)


def check_batch(plan: Plan) -> None:
    if with_tools := [name for name, mode in plan.modes.items() if mode.tool]:
        raise UsageError(
            f"--batch runs single turns, and {with_tools[0]} mode takes several. Drop one of them."
        )
    if plan.limit_sizes:
        raise UsageError("--find-limit would wait for a batch at every size. Drop it or --batch.")
    if others := [model for model in plan.models if not model.startswith(("openai/", "anthropic/"))]:
        raise UsageError(f"{others[0]} has no batch API. Drop --batch.")


def _axis(options: Options, name: str) -> tuple[str, ...]:
    values = axis(f"--{name}", getattr(options, name))
    if len(values) > 1 and isinstance(options, TraceOptions):
        raise UsageError(f"trace takes one --{name}. For several, use `cotscope sweep`.")
    return values


def _models(options: Options) -> tuple[str, ...]:
    models = axis("--model", options.model or default_model())
    if options.base_url and all(is_embedded(model) for model in models):
        raise UsageError("--base-url needs a model on that server. Add --model openai/ID.")
    for model in filter(is_embedded, models):
        refuse_whole_training(model)
    return models


def _modes(options: Options, plan: Plan) -> dict[str, Mode]:
    known, sources = load_modes(options.prompts), given_sources(options)
    tasks = [each.task for each in plan.sets]
    tasks += [TASKS[posed.problem.family] for posed in plan.own if posed.problem.family]
    needy = next((task.name for task in tasks if task.data_tools), None)
    names = axis("--mode", options.mode) or _narrower_default(options, plan)
    modes = choose_modes(known, names, needs_tools=bool(needy))
    if (trained := next(filter(trained_size, plan.models), None)) and modes.keys() != {"direct"}:
        raise UsageError(f"{trained} reads no prompt and writes no steps. Give --mode direct.")
    if sources and needy:
        raise UsageError(f"{needy} has tools of its own, so it does not go with --tools or --mcp.")
    if sources and not any(mode.tool is True for mode in modes.values()):
        raise UsageError("Your own tools are offered in --mode tool. Add that mode.")
    if options.prompts and not options.mode and (added := known.keys() - load_modes().keys()):
        note(f"{options.prompts} adds the mode '{min(added)}', which runs only if --mode names it.")
    return modes


def _narrower_default(options: Options, plan: Plan) -> tuple[str, ...]:
    if given_sources(options):
        return ("tool",)
    if all(map(trained_size, plan.models)):
        return ("direct",)
    return ("direct", "cot") if options.batch else ()


def _request_fields(pairs: list[str]) -> dict[str, Any]:
    """A value is JSON where it parses as such, and text otherwise. A dotted key nests."""
    request: dict[str, Any] = {}
    for pair in map(withhold, pairs):
        key, equals, text = pair.partition("=")
        *parents, name = key.strip().split(".")
        if not (equals and name and all(parents)):
            raise UsageError(f"--option takes KEY=VALUE, such as top_p=0.9, not '{pair}'.")
        holder = request
        for parent in parents:
            holder = holder.setdefault(parent, {})
            if not isinstance(holder, dict):
                raise UsageError(f"--option {key} clashes with the value given for {parent}.")
        try:
            holder[name] = json.loads(text, parse_constant=str, parse_float=_finite)
        except (ValueError, RecursionError):
            holder[name] = text
    return request


def _finite(literal: str) -> float:
    refuse_infinite("--option", value := float(literal))
    return value


def _with_problems(plan: Plan, options: Options) -> Plan:
    tasks = _axis(options, "task")
    choices = {name: values for name in _TASK_OPTIONS if (values := _axis(options, name))}
    if isinstance(options, TraceOptions) and options.question is not None:
        return replace(plan, own=(_question(options, options.question),))
    if "--expected" in plan.given:
        raise UsageError("--expected is the answer to a --question; a task knows its own.")
    if options.problems:
        return replace(plan, own=_file_problems(options, options.problems, tasks, choices))
    if not tasks:
        raise UsageError("Say what to run, such as --task sum60. `cotscope tasks` lists the tasks.")
    given = _axis(options, "size")
    trained = {trained_size(model) for model in plan.models}
    if not given and tasks == ("multiply",) and None not in trained and "--find-limit" not in plan.given:
        given = tuple(sorted(f"{size.first}x{size.second}" for size in trained if size))
    for model, size in zip(plan.models, map(trained_size, plan.models), strict=True):
        if size and tasks == ("multiply",) and set(_shapes(given)) != {size}:
            # Padding would be the harness's doing, and its failures would be counted as the model's.
            raise UsageError(f"{model} was trained on {size} digits alone. Run it with --size {size}.")
    if any(map(_LENGTHS.fullmatch, given)):
        return _with_products(plan, tasks, given, choices)
    asked = sizes(given)
    if isinstance(options, SweepOptions) and options.find_limit:
        return _with_search(plan, tasks, asked, choices)
    if isinstance(options, TraceOptions) and len(asked) > 1:
        raise UsageError("trace takes one --size. For several, use `cotscope sweep`.")
    return replace(plan, sets=tuple(problem_sets(tasks, asked, choices, options.seed or 0)))


def _with_products(
    plan: Plan, tasks: tuple[str, ...], given: tuple[str, ...], choices: Mapping[str, tuple[str, ...]]
) -> Plan:
    if tasks != ("multiply",) or "pattern" in choices or "--find-limit" in plan.given:
        raise UsageError(
            "A size such as 3x2 is for --task multiply alone, with no --pattern or --find-limit."
        )
    sets = (each for shape in _shapes(given) for each in product_sets(shape, choices, plan.seed or 0))
    return replace(plan, sets=tuple(sets))


def _shapes(given: tuple[str, ...]) -> list[tuple[int, int]]:
    """The two operands' lengths, for each size of a product."""
    shapes: list[tuple[int, int]] = []
    for text in given:
        both = _LENGTHS.fullmatch(text)
        shapes += [(int(both[1]), int(both[2]))] if both else [(size, size) for size in sizes(text)]
    return list(dict.fromkeys(shapes))


def _with_search(
    plan: Plan, tasks: tuple[str, ...], asked: tuple[int, ...], choices: Mapping[str, tuple[str, ...]]
) -> Plan:
    for name in tasks:
        task, preset = find_task(name)
        if preset:
            raise UsageError(f"{name} has a fixed size, so it has no limit to find. Use --task {task.name}.")
    bounds = (min(asked), max(asked)) if len(asked) > 1 else (1, max((GREATEST_SEARCHED, *asked)))
    sets = problem_sets(tasks, sorted(asked)[:1], choices, plan.seed or 0)
    return replace(plan, sets=tuple(sets), limit_sizes=bounds)


def _question(options: TraceOptions, question: str) -> Supplied:
    _refuse_beside(options, "--question", "task", "problems", "size", "first", *_TASK_OPTIONS)
    if (options.n or 1) > 1:
        raise UsageError("A --question is one problem. For several samples of it, use --repeats.")
    if not question.strip():
        raise UsageError("--question is empty. Give the text to ask, in quotes.")
    expected = (options.expected or "").strip()
    return Supplied(Problem("question", question, seed=options.seed, index=0), expected or None)


def _file_problems(
    options: Options, path: Path, tasks: tuple[str, ...], choices: Mapping[str, tuple[str, ...]]
) -> tuple[Supplied, ...]:
    from cotscope.tasks.files import read_problems

    drawing = (name for name in _TASK_OPTIONS if name not in WORDING_OPTIONS)
    _refuse_beside(options, "--problems", "size", "find_limit", *drawing)
    first = options.first or 0
    chosen: dict[str, Supplied] = {}
    for task, *values in product(tasks or [None], *choices.values()):
        rows = read_problems(path, task, dict(zip(choices, map(str, values), strict=True)))
        for posed in rows[first : options.n and first + options.n]:
            # A row in the user's own words comes out the same under every separator.
            seeded = replace(posed.problem, seed=options.seed)
            chosen[repr(posed.problem)] = Supplied(*posed)._replace(problem=seeded)
        if first >= len(rows):
            raise UsageError(
                f"{path} holds problems 0 to {len(rows) - 1}, so --first {first} is past its end."
            )
    return tuple(chosen.values())


def _refuse_beside(options: Options, source: str, *names: str) -> None:
    for name in names:
        if getattr(options, name, None) is not None:
            raise UsageError(f"--{name.replace('_', '-')} does not go with {source}. Drop one of them.")


def refuse_infinite(flag: str, value: float | None) -> None:
    if value is not None and not math.isfinite(value):
        raise UsageError(f"{flag} takes a number, not {value}.")
