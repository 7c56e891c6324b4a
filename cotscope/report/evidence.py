"""Which traces a report shows, and which it counts.

A report on the wrong answers alone must not say that the model is always wrong. So the filters that pick
traces by how they went choose what is shown, and the figures count every attempt at the same tasks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest

from cotscope.report.names import Names
from cotscope.result import Result
from cotscope.statistics.intervals import Rate
from cotscope.statistics.paired import Comparison, compare
from cotscope.statistics.summary import Summary, grouped, summarise
from cotscope.statistics.tally import Trials, is_scored, rate
from cotscope.store import Filter, Row, Store
from cotscope.store.conditions import Condition, conditions
from cotscope.store.tallies import Attempt, Setup, attempts
from cotscope.trace import Trace

_TESTED = "SELECT DISTINCT parent FROM traces WHERE parent IS NOT NULL"


@dataclass(frozen=True, slots=True)
class Frequency:
    """Over the attempts with one trace's model, task, size, mode, prompt and settings."""

    same_outcome: Rate
    same_cause: Rate
    left_out: int
    """A scored trace is set against the scored attempts alone, as accuracy is."""


@dataclass
class Evidence:
    store: Store
    asked: Filter
    renames: Sequence[str] = ()
    """Each is `MODEL=NAME`."""
    _peers: dict[tuple[Setup, bool], list[Attempt]] = field(default_factory=dict)

    @property
    def hand_picked(self) -> bool:
        return bool(self.asked.ids or self.asked.starred)

    @cached_property
    def chosen(self) -> Filter:
        """Demo traces and interventions are left out, unless they were picked or nothing else matches."""
        where = self.asked
        if self.hand_picked:
            return where
        where = originals if self._any(originals := replace(where, children=False)) else where
        return own if where.demo is None and self._any(own := replace(where, demo=False)) else where

    @cached_property
    def counted(self) -> Filter:
        """Wider than what is counted: see `_is_counted`."""
        where = self.chosen
        demo = bool(where.demo) or not self._any(replace(where, demo=False))
        return Filter(
            tasks=where.tasks, models=where.models, modes=where.modes, sizes=where.sizes, runs=where.runs,
            demo=demo, children=False,
        )  # fmt: skip

    @cached_property
    def summary(self) -> Summary:
        return self._summarise()

    @cached_property
    def names(self) -> Names:
        return Names.of(
            list(dict.fromkeys(each.model for each in self.conditions if each.model)), self.renames
        )

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Runs come first when several were named, and are otherwise pooled."""
        by_run = compare(self._summarise("run")) if len(self.asked.runs) > 1 else []
        return [*(pair for pair in by_run if pair.factor == "run"), *compare(self.summary)]

    @cached_property
    def conditions(self) -> list[Condition]:
        return [
            each for each in conditions(self.store, self.counted) if self._is_counted(each.task, each.model)
        ]

    def counted_ids(self) -> list[str]:
        rows = self.store.rows(self.counted, "oldest")
        return [row.id for row in rows if self._is_counted(row.task, row.model)]

    def results(self, limit: int) -> list[Result]:
        """Traces that were tested and failures first, or else in the order that the user named them."""
        if self.asked.ids:
            matching = set(self.store.ids(self.chosen))
            ids = [each for each in dict.fromkeys(self.asked.ids) if each in matching]
        else:
            rows = self.store.rows(self.chosen, "failures")
            roots = [row for row in rows if row.root_kind in self.asked.kinds]
            tested = {parent for (parent,) in self.store.db.execute(_TESTED)}
            first = [row.id for row in rows if row.id in tested and not self.asked.kinds]
            ids = list(dict.fromkeys([*first, *_varied(roots), *_varied(rows)]))
        return [Result.of(self.store.get(each)) for each in (ids if limit < 0 else ids[:limit])]

    def frequency(self, result: Result) -> Frequency:
        outcome, root = result.diagnosis.outcome, result.diagnosis.root
        peers = self._peers_of(result.trace)
        scored = any(is_scored(attempt) for attempt in peers if attempt.id == result.trace.id)
        compared = [attempt for attempt in peers if is_scored(attempt) or not scored]
        same_outcome, same_cause = Trials(), Trials()
        for attempt in compared:
            problem, alike = hash(attempt.problem), attempt.outcome == outcome
            same_outcome.add(problem, alike)
            cause = (attempt.root_kind, attempt.root_stage)
            same_cause.add(problem, alike and root is not None and cause == (root.kind, root.stage))
        return Frequency(rate([same_outcome]), rate([same_cause]), len(peers) - len(compared))

    def _summarise(self, *by: str) -> Summary:
        cells = summarise(self.store, self.counted, by).cells
        return Summary(tuple(cell for cell in cells if self._is_counted(cell.task, cell.model)))

    def _peers_of(self, trace: Trace) -> list[Attempt]:
        ((setup, _),) = attempts(self.store, Filter(ids=(trace.id,)))
        if (setup, trace.demo) not in self._peers:
            where = Filter(
                tasks=(setup.task,) if setup.task else (),
                models=(setup.model,) if setup.model else (),
                modes=(setup.mode,) if setup.mode else (),
                sizes=(setup.size,) if setup.size else (),
                runs=self.asked.runs,
                demo=trace.demo,
                children=False,
            )
            self._peers[setup, trace.demo] = [
                attempt for other, attempt in attempts(self.store, where) if other == setup
            ]
        return self._peers[setup, trace.demo]

    def _is_counted(self, task: str | None, model: str | None) -> bool:
        """Picking traces names their tasks and models. Picking by outcome must hide no model."""
        return not (self.hand_picked or self.asked.text) or (task, model) in self._subjects

    @cached_property
    def _subjects(self) -> set[tuple[str | None, str | None]]:
        originals = replace(self.chosen, children=False, demo=self.counted.demo)
        return {(each.task, each.model) for each in conditions(self.store, originals)}

    def _any(self, where: Filter) -> bool:
        return bool(self.store.ids(where, limit=1))


def _varied(rows: list[Row]) -> list[str]:
    """The ids, with each root cause and hypothesis taken in turn so that the first few show them all."""
    explained = (row for row in rows if row.root_kind or row.explanation not in (None, "shape"))
    causes = grouped(explained, lambda row: (row.root_kind, row.root_stage, row.explanation))
    first = [row.id for turn in zip_longest(*causes.values()) for row in turn if row]
    return list(dict.fromkeys([*first, *(row.id for row in rows)]))
