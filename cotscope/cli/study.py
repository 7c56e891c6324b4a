"""`cotscope study`."""

import sys
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cotscope.cli import common
from cotscope.cli.common import note, option
from cotscope.cli.problem_options import SweepOptions
from cotscope.cli.report import RenameOption, TitleOption, print_written
from cotscope.cli.run_options import (
    MODEL,
    PROBLEMS,
    RUN,
    BaseUrlOption,
    MaxTokensOption,
    SeedOption,
    TemperatureOption,
)
from cotscope.errors import CotscopeError, UsageError, refuse_unknown
from cotscope.wording import counted

if TYPE_CHECKING:
    from cotscope.run.pace import Pace
    from cotscope.run.plan import Plan
    from cotscope.store import Run, Store

GRID = {
    "add": ("4,10,25,60", None),
    "multiply": ("2,3,5,8", None),
    "letters": ("10,30,90,270", None),
    "copy": ("10,30,90,270", "runs"),
    "sum-list": ("3,6,12,24", None),
    "count-ones": ("10,30,90,270", None),
    "relay": ("8,16,32,64", "runs"),
}
"""Each task's sizes and pattern. They run from what a small model solves to what a large one may miss."""
_USUAL_TASKS = tuple(GRID)[:4]


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    task: Annotated[
        list[str] | None,
        option(PROBLEMS, "--task", "NAMES", f"Any of {', '.join(GRID)}. Default: the first four."),
    ] = None
    n: Annotated[
        int | None, option(PROBLEMS, "-n", "N", "Problems at each size. Default: 10.", min=1, max=10**6)
    ] = None
    seed: SeedOption = None
    model: Annotated[list[str] | None, option(MODEL, "--model", "MODEL", "As for `trace`. Repeatable.")] = (
        None
    )
    mode: Annotated[
        list[str] | None, option(MODEL, "--mode", "MODE", "Default: direct, cot and tool. Repeatable.")
    ] = None
    base_url: BaseUrlOption = None
    temperature: TemperatureOption = None
    max_tokens: MaxTokensOption = None
    concurrency: Annotated[
        int | None, option(RUN, "--concurrency", "N", "Traces in flight at once.", min=1, max=1000)
    ] = None
    max_cost: Annotated[float | None, option(RUN, "--max-cost", "USD", "Stop once this is spent.", min=0)] = (
        None
    )
    dry_run: Annotated[bool, option(RUN, "--dry-run", "", "Print the estimate; send nothing.")] = False
    resume: Annotated[bool, option(RUN, "--resume", "", "Continue the latest unfinished run.")] = False
    run: Annotated[str | None, option(RUN, "--run", "ID", "With --resume: continue this run.")] = None


@common.taking(StudyOptions)
def study_command(
    options: StudyOptions,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .html or .md page. Default: study.html."),
    ] = None,
    title: TitleOption = None,
    rename: RenameOption = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend without asking.")] = False,
    force: common.ForceOption = False,
    db: common.DbOption = common.DEFAULT_DB,
    as_json: common.JsonOption = False,
) -> None:
    """Run a paired grid of tasks, sizes and modes, and write a page on it."""
    from cotscope.cli.planning import given_flags, given_pace
    from cotscope.cli.running import carry_out
    from cotscope.report.names import Names
    from cotscope.report.output import refuse_existing
    from cotscope.report.write import PAGES, Request, write_report
    from cotscope.run import record
    from cotscope.run.pace import Pace
    from cotscope.store import Filter

    sweep = SweepOptions(**{field.name: getattr(options, field.name) for field in fields(options)})
    changes, given = given_pace(sweep), given_flags(sweep)
    fresh = None if options.resume else replace(_plan(sweep), given=given)
    with common.database(db, create=bool(fresh) and not options.dry_run, rediagnose=False) as store:
        if fresh:
            plan, pace = fresh, Pace(**changes)
            run = record.new_run(sys.argv[1:], pace, plan)
        elif found := record.unfinished_run(store, options.run, given):
            run, (plan, pace) = found, record.restore(found, changes)
            note(f"Resuming run {run.id}: {run.command}")
        else:
            note("Nothing to resume. `cotscope report --run last -o FILE` writes the latest page.")
            return
        # An imported run has no say in where files are written.
        asked = {} if run.plan.get("imported") else run.plan
        path = output or Path(asked.get("page") or "study.html")
        title, rename = title or asked.get("page_title"), rename or asked.get("page_renames")
        if path.suffix.lower() not in PAGES:
            raise UsageError(f"A study ends in a page, and {path} does not end in .html or .md.")
        request = Request(path, title=title, renames=rename or (), jsonl=True, csv=True, force=force)
        # Whatever would stop the page is refused before anything is spent.
        Names.of(plan.models, request.renames)
        billed = _show_cost(store, run, plan, pace)
        if options.dry_run:
            return
        refuse_existing([path, request.beside(".jsonl"), request.beside("-accuracy.csv")], force=force)
        if billed and not (yes or options.resume):
            _confirm()
        page = {"page": str(path), "page_title": title, "page_renames": rename}
        carry_out("study", store, replace(run, plan={**run.plan, **page}), plan, pace)
        common.renew_diagnoses(store, where := Filter(runs=(run.id,)))
        print_written(write_report(store, where, request), as_json)


def _plan(sweep: SweepOptions) -> "Plan":
    from cotscope.cli.planning import make_plan
    from cotscope.experiments.sweep import axis

    tasks = axis("--task", sweep.task) or _USUAL_TASKS
    refuse_unknown("study task", tasks, GRID)
    plans = [
        make_plan(replace(sweep, task=[task], size=[sizes], pattern=[pattern] if pattern else None))
        for task in tasks
        for sizes, pattern in [GRID[task]]
    ]
    return replace(plans[0], sets=tuple(each for plan in plans for each in plan.sets))


def _show_cost(store: "Store", run: "Run", plan: "Plan", pace: "Pace") -> bool:
    """Of what is still to run. Says whether any of it may be charged for."""
    from cotscope.run.cost import dollars, is_billed
    from cotscope.run.preview import ASSUMED_REPLY_TOKENS, Preview

    preview, finished = Preview(plan.models, pace.base_url), store.finished_ids(run.id)
    jobs = plan.jobs(plan.problems(), plan.arms(plan.models))
    for _ in preview.requests(job for job in jobs if job.trace_id(run.id) not in finished):
        pass
    tasks = ", ".join(dict.fromkeys(each.name for each in plan.sets))
    note(f"A study of {tasks} in {', '.join(plan.modes)}, with {counted(plan.n, 'problem')} at each size.")
    for model, estimate in preview.estimates.items():
        unpriced = "price unknown" if is_billed(model) else "no charge"
        cost = unpriced if estimate.cost is None else f"about {dollars(estimate.cost)}"
        note(f"  {model}: {counted(estimate.traces, 'trace')}, {cost}")
    reply = plan.settings.max_tokens or ASSUMED_REPLY_TOKENS
    note(f"That assumes {reply:,} tokens a reply, and thinking can take far more. --max-cost sets a limit.")
    return any(map(is_billed, plan.models))


def _confirm() -> None:
    if not sys.stdin.isatty():
        raise CotscopeError("Nothing was sent, since there is no terminal to ask. Add --yes to go ahead.")
    typer.confirm("Go ahead?", abort=True, err=True)
