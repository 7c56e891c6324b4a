"""Search for the size at which accuracy falls through 50%."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cotscope.result import Result
from cotscope.run.plan import Arm, Plan
from cotscope.run.runner import Runner
from cotscope.statistics.intervals import Rate
from cotscope.statistics.tally import SCORED
from cotscope.tasks import ProblemSet


@dataclass(frozen=True, slots=True)
class Point:
    size: int
    accuracy: Rate
    outcomes: Mapping[str, int]

    @classmethod
    def of(cls, size: int, results: Sequence[Result]) -> "Point":
        by_problem: dict[object, list[bool]] = defaultdict(list)
        for result in results:
            if result.trace.problem and result.diagnosis.outcome in SCORED:
                by_problem[result.trace.problem.index].append(result.diagnosis.outcome == "correct")
        accuracy = Rate.over((sum(rights), len(rights)) for rights in by_problem.values())
        return cls(size, accuracy, Counter(result.diagnosis.outcome for result in results))

    @property
    def holds(self) -> bool | None:
        """None where failed requests leave it open, since a resumed search must retrace the same sizes."""
        return None if self.outcomes.get("error") else self.accuracy.share >= 0.5 - 1e-9


@dataclass(frozen=True, slots=True)
class Limit:
    problems: ProblemSet
    arm: Arm
    points: tuple[Point, ...]
    """Every size that was tried, smallest first."""

    @property
    def holds_at(self) -> Point | None:
        return next((point for point in reversed(self.points) if point.holds), None)

    @property
    def fails_at(self) -> Point | None:
        """None too where no attempt at that size could be scored, which is not the model's failure."""
        point = self.ceiling
        return point if point and point.accuracy.total else None

    @property
    def ceiling(self) -> Point | None:
        return next((point for point in self.points if point.holds is False), None)

    @property
    def complete(self) -> bool:
        return all(point.holds is not None for point in self.points)

    def to_json(self) -> dict[str, Any]:
        return {
            "task": self.problems.name,
            "options": dict(self.problems.options),
            **self.arm._asdict(),
            "holds_at": self.holds_at and self.holds_at.size,
            "fails_at": self.fails_at and self.fails_at.size,
            "complete": self.complete,
            "sizes": [
                {
                    "size": point.size,
                    "problems": point.accuracy.problems,
                    "accuracy": point.accuracy.share if point.accuracy.total else None,
                    "interval": point.accuracy.interval,
                    "outcomes": dict(point.outcomes),
                }
                for point in self.points
            ],
        }


def search(holds: Callable[[int], bool | None], start: int, least: int, greatest: int) -> None:
    """Double or halve from `start` until 50% is bracketed, then bisect to neighbouring sizes."""
    good, bad, size = least - 1, greatest + 1, start
    while bad - good > 1 and (verdict := holds(size)) is not None:
        good, bad = (size, bad) if verdict else (good, size)
        if bad > greatest:
            size = min(2 * good, greatest)
        elif good < least:
            size = max(bad // 2, least)
        else:
            size = (good + bad) // 2


def find_limits(plan: Plan, runner: Runner) -> Iterator[Limit]:
    """One search for each model, mode and set. A resumed search retraces its steps from the store."""
    for models in plan.passes():
        for problems in plan.sets:
            for arm in plan.arms(models):
                yield _find_limit(plan, runner, problems, arm)
        for model in models:
            runner.release(model)


def _find_limit(plan: Plan, runner: Runner, problems: ProblemSet, arm: Arm) -> Limit:
    assert plan.limit_sizes
    points: dict[int, Point] = {}

    def holds(size: int) -> bool | None:
        posed = replace(problems, size=size).problems(plan.n, plan.first)
        points[size] = Point.of(size, runner.run(plan.jobs(posed, [arm])))
        return points[size].holds

    # A sequence cannot be shorter than the position that is asked for.
    positions = (int(value) for value in problems.options.values() if value.isdigit())
    least = max(plan.limit_sizes[0], problems.task.sizes[0], *positions)
    search(holds, problems.size, least, min(plan.limit_sizes[1], problems.task.sizes[-1]))
    return Limit(problems, arm, tuple(points[size] for size in sorted(points)))
