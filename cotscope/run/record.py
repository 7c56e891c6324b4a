"""A run's row in the database: enough to resume it, and no credentials."""

import re
import secrets
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cotscope.clock import now
from cotscope.codec import build
from cotscope.errors import CotscopeError, UsageError
from cotscope.run.pace import Pace
from cotscope.run.plan import Plan
from cotscope.store import Run, Store


def public_url(url: str) -> str:
    """Without the user name, password and query, any of which may be a key."""
    return re.sub(r"^(\w+://)?[^/]*@", r"\1", re.split("[?#]", url.strip())[0])


def new_run(arguments: Sequence[str], pace: Pace, plan: Plan | None = None) -> Run:
    """Without a plan, the run only groups the traces of an intervention."""
    url = pace.base_url and public_url(pace.base_url)
    shown = [word.replace(pace.base_url, url) for word in arguments] if pace.base_url and url else arguments
    kept: dict[str, Any] = {}
    if plan:
        limit = None if pace.max_cost is None else str(pace.max_cost)
        kept = {
            "grid": plan,
            "pace": {
                "base_url": url,
                "concurrency": pace.concurrency,
                "retries": pace.retries,
                "max_cost": limit,
            },
            "needs_url": url != (pace.base_url and pace.base_url.strip()),
        }
    return Run(secrets.token_hex(4), now(), shlex.join(["cotscope", *shown]), kept)


def finish(store: Store, run: Run) -> None:
    store.save_run(replace(run, finished_at=now()))


def unfinished_run(store: Store, prefix: str | None, given: Mapping[str, Any]) -> Run | None:
    """The latest unfinished run that was started with the given flags; None if they are all finished."""
    wanted = prefix and store.resolve(prefix, "runs")
    runs = [run for run in store.runs() if isinstance(run.plan.get("grid"), dict)]
    runs = [run for run in runs if not wanted or run.id == wanted]
    if not runs:
        raise CotscopeError(
            f"{store.path} holds no run to resume. Check --db, or drop --resume to start one."
        )
    matching = [run for run in runs if not _differences(run, given)]
    if not matching:
        latest = next((run for run in runs if not run.finished_at), runs[0])
        raise UsageError(
            f"Run {latest.id} was started with another {_differences(latest, given)[0]}: {latest.command}\n"
            "Give --resume alone to continue it, or drop --resume to start a new run."
        )
    # A false start, such as one with a bad key, is dropped once another run has followed it.
    begun = {runs[0].id, *store.values("run")}
    return next((run for run in matching if not run.finished_at and run.id in begun), None)


def restore(run: Run, changes: Mapping[str, Any]) -> tuple[Plan, Pace]:
    """The run's plan, and its pace with the user's changes."""
    if run.plan.get("needs_url") and "base_url" not in changes:
        raise UsageError("The run's --base-url held credentials, which are never stored. Give it again.")
    try:
        return build(Plan, run.plan["grid"]), replace(build(Pace, run.plan["pace"]), **changes)
    except (ValueError, KeyError) as error:
        raise CotscopeError(f"The plan of run {run.id} cannot be read ({error}). Start a new run.") from None


def _differences(run: Run, given: Mapping[str, Any]) -> list[str]:
    started_with = run.plan["grid"].get("given", {})
    return [flag for flag, value in given.items() if started_with.get(flag) != value]
