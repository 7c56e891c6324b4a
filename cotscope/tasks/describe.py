"""A task or preset as `cotscope tasks` shows it."""

from collections.abc import Mapping
from typing import NamedTuple

from cotscope.tasks.problems import problem_set
from cotscope.tasks.registry import find_task


class Description(NamedTuple):
    name: str
    family: str
    summary: str
    size_unit: str
    default_size: int
    min_size: int
    max_size: int
    options: Mapping[str, tuple[str, ...]]
    """Each option's values; the first is the default."""
    tool: str
    columns: tuple[str, ...]
    """What a `--problems` file needs."""
    example: str
    example_answer: str | None


def describe(name: str) -> Description:
    task, preset = find_task(name)
    problems = problem_set(name)
    example, answer = next(problems.problems(1))
    sizes = [preset.size] if preset else task.sizes
    fixed = {option: (value,) for option, value in preset.options.items()} if preset else {}
    return Description(
        name=name,
        family=task.name,
        summary=(preset or task).summary,
        size_unit=task.size_unit,
        default_size=problems.size,
        min_size=sizes[0],
        max_size=sizes[-1],
        options={**task.choices, **fixed},
        tool=task.tool,
        columns=tuple(task.operands),
        example=example.question,
        example_answer=answer,
    )
