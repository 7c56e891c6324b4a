"""What can be said of a group of attempts. Each figure is worked out when it is first asked for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from heapq import nsmallest
from math import fsum
from typing import NamedTuple, TypeVar

from cotscope.finding import Outcome, Stage
from cotscope.statistics.intervals import Rate
from cotscope.statistics.places import Profile, profile
from cotscope.statistics.tally import Tally, by_problem, rate

K = TypeVar("K")

LEAST_VOTES = 3
_COMMONEST = 5


class Cause(NamedTuple):
    """Where corruption entered some failures. Stage and kind are None where it was not located."""

    stage: Stage | None
    kind: str | None
    traces: int
    share: float

    @property
    def label(self) -> str:
        return f"{self.kind} in {self.stage}" if self.stage else self.kind or "not located"


class AgainstChance(NamedTuple):
    """How many of some bare wrong answers something held of, and how many luck would give."""

    kind: str
    traces: int
    of: int
    by_chance: float | None
    """None for `shape`, which is what is left."""


class WrongAnswer(NamedTuple):
    answer: str
    traces: int
    problems: int


class Vote(NamedTuple):
    """Both rates are over the problems that were tried often enough to vote."""

    majority: Rate
    single: Rate


class Measures:
    def __init__(self, tallies: Sequence[Tally]) -> None:
        self.tallies = tallies

    @cached_property
    def outcomes(self) -> Counter[Outcome]:
        return sum((tally.outcomes for tally in self.tallies), Counter())

    @property
    def traces(self) -> int:
        return self.outcomes.total()

    @cached_property
    def problems(self) -> dict[int, tuple[int, int]]:
        """Each problem's right and scored attempts."""
        return by_problem(tally.right for tally in self.tallies)

    @cached_property
    def accuracy(self) -> Rate:
        """Right, of the scored attempts: correct, wrong, unanswered and looped."""
        return Rate.over(self.problems.values())

    @property
    def looped(self) -> int:
        return sum(tally.looped for tally in self.tallies)

    @property
    def failures(self) -> int:
        """The attempts that have a cause: wrong answers and loops."""
        return self.outcomes["wrong"] + self.looped

    @property
    def cut(self) -> int:
        """Attempts that a limit cut, and that might have come right."""
        return sum(len(tally.cut) for tally in self.tallies)

    @cached_property
    def accuracy_range(self) -> tuple[Fraction, Fraction] | None:
        """The accuracy if every cut attempt had gone wrong, and if every one had come right."""
        return self._range(Counter(problem for tally in self.tallies for problem in tally.cut))

    @property
    def unscored(self) -> int:
        """Attempts that have a key and no score."""
        return sum(len(tally.unscored) for tally in self.tallies)

    @property
    def accuracy_shown(self) -> Fraction | None:
        """The accuracy with every unscored attempt as a failure."""
        span = self._range(Counter(problem for tally in self.tallies for problem in tally.unscored))
        return span[0] if span else None

    def _range(self, cuts: Counter[int]) -> tuple[Fraction, Fraction] | None:
        tries = self.problems | {problem: self.problems.get(problem, (0, 0)) for problem in cuts}
        if not tries:
            return None
        alike = Counter((*tried, cuts.get(problem, 0)) for problem, tried in tries.items())
        least = most = Fraction(0)
        for (right, scored, cut), problems in alike.items():
            least += Fraction(right * problems, scored + cut)
            most += Fraction((right + cut) * problems, scored + cut)
        return least / len(tries), most / len(tries)

    @cached_property
    def explanations(self) -> list[AgainstChance]:
        """Wrong answers with no root by their best explanation, commonest first and `shape` last."""
        kinds = sum((tally.explanations for tally in self.tallies), Counter[str]())
        return [
            AgainstChance(kind, traces, kinds.total(), luck.by_chance if (luck := self.odds(kind)) else None)
            for kind, traces in sorted(
                kinds.items(), key=lambda item: (item[0] == "shape", -item[1], item[0])
            )
        ]

    @cached_property
    def on_carry_columns(self) -> AgainstChance | None:
        return self.odds("carry-column")

    def odds(self, name: str) -> AgainstChance | None:
        cases = [
            (held, Fraction(chance), traces)
            for tally in self.tallies
            for (each, held, chance), traces in tally.odds.items()
            if each == name
        ]
        if not cases:
            return None
        return AgainstChance(
            name,
            traces=sum(traces for held, _, traces in cases if held),
            of=sum(traces for *_, traces in cases),
            by_chance=fsum(chance * traces for _, chance, traces in cases),
        )

    @cached_property
    def values_intact(self) -> Rate:
        """Of the values that were followed into a call or a reply."""
        return self._intact_by(lambda *_: None).get(None, Rate.of(0, 0))

    @cached_property
    def values_by_tool(self) -> dict[str | None, Rate]:
        """None stands for a reply."""
        return dict(sorted(self._intact_by(lambda tool, _: tool).items(), key=lambda item: item[1].share))

    @cached_property
    def values_by_length(self) -> dict[range, Rate]:
        return dict(sorted(self._intact_by(lambda _, band: band).items(), key=lambda item: item[0].start))

    def _intact_by(self, key: Callable[[str | None, range], K]) -> dict[K, Rate]:
        followed, intact = Counter[K](), Counter[K]()
        for tally in self.tallies:
            for place, values in tally.followed.items():
                followed[key(*place)] += values
                intact[key(*place)] += tally.intact[place]
        return {each: Rate.of(intact[each], values) for each, values in followed.items()}

    @cached_property
    def causes(self) -> list[Cause]:
        """Of the failures, commonest first and "not located" last."""
        roots = sum((tally.roots for tally in self.tallies), Counter[tuple[Stage | None, str | None]]())
        failures = self.failures
        causes = (Cause(stage, kind, traces, traces / failures) for (stage, kind), traces in roots.items())
        return sorted(causes, key=lambda cause: (cause.kind is None, -cause.traces, cause.label))

    @property
    def without_steps(self) -> int:
        """Wrong attempts that were not located because they held no step to check."""
        return sum(tally.without_steps for tally in self.tallies)

    @cached_property
    def recovery(self) -> Rate:
        """Of the attempts with a fault of the model's own, those that corrected every one."""
        return rate(tally.recovered for tally in self.tallies)

    @cached_property
    def right_with_wrong_steps(self) -> Rate:
        """Of the right answers with checked steps, those that hold an uncorrected fault."""
        return rate(tally.unsound for tally in self.tallies)

    @cached_property
    def errors_by_position(self) -> Profile | None:
        """Lined up at the units. Meaningful for one task at one size."""
        return profile([tally.places for tally in self.tallies])

    @cached_property
    def errors_from_left(self) -> Profile | None:
        """The same, with each answer's digits counted from its own first, as a finding counts them."""
        return profile([tally.places for tally in self.tallies], from_left=True)

    @cached_property
    def errors_by_run_length(self) -> dict[range, Rate]:
        """Failures, by the longest run of equal digits in the problem."""
        bands = {band for tally in self.tallies for band in tally.failed_by_run}
        return {
            band: rate(tally.failed_by_run[band] for tally in self.tallies if band in tally.failed_by_run)
            for band in sorted(bands, key=lambda band: band.start)
        }

    @cached_property
    def commonest_wrong_answers(self) -> list[WrongAnswer]:
        """Ranked by distinct problems, so that one problem tried often cannot lead."""
        traces = Counter(answer for _, answer in self._wrong_answers)
        problems = Counter(answer for _, answer in set(self._wrong_answers))
        ranked = nsmallest(
            _COMMONEST,
            (
                (-problems[answer], -count, answer)
                for answer, count in traces.items()
                if isinstance(answer, str)
            ),
        )
        return [WrongAnswer(answer, traces[answer], problems[answer]) for *_, answer in ranked]

    @cached_property
    def vote(self) -> Vote | None:
        """For one model and mode. A problem is won when the right answer has more votes than any other."""
        voted = {problem: tried for problem, tried in self.problems.items() if tried[1] >= LEAST_VOTES}
        if not voted:
            return None
        rivals: dict[int, int] = defaultdict(int)
        for (problem, _), votes in Counter(self._wrong_answers).items():
            rivals[problem] = max(rivals[problem], votes)
        won = sum(right > rivals[problem] for problem, (right, _) in voted.items())
        return Vote(Rate.of(won, len(voted)), Rate.over(voted.values()))

    @cached_property
    def mean_tokens(self) -> float | None:
        """Output tokens an attempt, thinking and truncated attempts included."""
        counted = sum(len(tally.tokens) for tally in self.tallies)
        return sum(sum(tally.tokens) for tally in self.tallies) / counted if counted else None

    @property
    def thought_anyway(self) -> int:
        return sum(tally.thought_anyway for tally in self.tallies)

    @property
    def showed_working(self) -> int:
        return sum(tally.showed_working for tally in self.tallies)

    @property
    def mixed_settings(self) -> list[str]:
        """The settings, such as `temperature`, that are not the same for all of these attempts."""
        values = Counter(
            name for name, _ in {pair for tally in self.tallies for pair in tally.setup.settings}
        )
        return sorted(name for name, distinct in values.items() if distinct > 1)

    @cached_property
    def _wrong_answers(self) -> list[tuple[int, str | int]]:
        return [wrong for tally in self.tallies for wrong in tally.wrong_answers]
