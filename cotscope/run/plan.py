"""All that a run asks, in a form that the database keeps, and the jobs that follow from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cotscope.providers import DEFAULT_MODEL
from cotscope.run.job import DEFAULT_MAX_TURNS, Job, is_embedded, pose, sampling_seed
from cotscope.run.modes import Mode
from cotscope.tasks import Posed, ProblemSet
from cotscope.trace import Settings


class Arm(NamedTuple):
    """One of the conditions that every problem is run under."""

    model: str
    mode: str
    effort: str | None


@dataclass(frozen=True, slots=True)
class Plan:
    models: tuple[str, ...]
    modes: Mapping[str, Mode]
    """The templates themselves, so that editing a file does not change a run half way."""
    sets: tuple[ProblemSet, ...] = ()
    own: tuple[Posed, ...] = ()
    """The user's problems, from --question or --problems."""
    n: int = 1
    first: int = 0
    repeats: int = 1
    seed: int | None = None
    """Seeds the sampling. Without it, running a command twice gives fresh samples."""
    settings: Settings = field(default_factory=Settings)
    efforts: tuple[str, ...] = ()
    require_tool: bool | None = None
    """None forces the call for the default model alone."""
    max_turns: int = DEFAULT_MAX_TURNS
    limit_sizes: tuple[int, int] | None = None
    """For --find-limit: the least and the greatest size to try. Each set's own size is where it starts."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The flags that made the plan, so that --resume can tell whether it is given the same ones."""

    def arms(self, models: Sequence[str]) -> list[Arm]:
        return [
            Arm(model, name, effort)
            for model in models
            for name, mode in self.modes.items()
            for effort in (self.efforts if mode.thinking and self.efforts else [None])
        ]

    def passes(self) -> list[tuple[str, ...]]:
        """Servers' models go together, so a bad key shows at once. Embedded ones take turns in memory."""
        served = tuple(model for model in self.models if not is_embedded(model))
        return [
            group for group in (served, *((model,) for model in self.models if model not in served)) if group
        ]

    def problems(self) -> Iterator[Posed]:
        yield from self.own
        for problem_set in self.sets:
            yield from problem_set.problems(self.n, self.first)

    def jobs(self, problems: Iterable[Posed], arms: Sequence[Arm]) -> Iterator[Job]:
        """A problem goes to every arm before the next one, so that a run cut short is still paired."""
        for problem, expected in problems:
            place = (problem.task, problem.size, sorted(problem.options.items()), problem.index)
            for repeat in range(self.repeats):
                seed = None if self.seed is None else sampling_seed(self.seed, problem.question, repeat)
                for arm in arms:
                    mode = self.modes[arm.mode]
                    messages, settings = pose(mode, problem, self._settings(arm, seed))
                    yield Job(
                        ascii((*place, repeat, *arm)),
                        arm.model,
                        messages,
                        settings,
                        mode=arm.mode,
                        problem=problem,
                        expected=expected,
                        prompt_hash=mode.hash,
                        repeat=repeat,
                        max_turns=self.max_turns,
                    )

    def _settings(self, arm: Arm, seed: int | None) -> Settings:
        required = arm.model == DEFAULT_MODEL if self.require_tool is None else self.require_tool
        return replace(self.settings, seed=seed, effort=arm.effort, require_tool=required)
