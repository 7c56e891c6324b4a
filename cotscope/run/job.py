"""One trace that is yet to be made."""

import hashlib
from dataclasses import dataclass, replace

from cotscope.ids import id_from
from cotscope.run.modes import Mode
from cotscope.tasks import TASKS
from cotscope.trace import Intervention, Message, Problem, Settings

DEFAULT_MAX_TURNS = 10


@dataclass(frozen=True, slots=True)
class Job:
    key: str
    """Unique within the run, and the same each time that the run is planned."""
    model: str
    messages: tuple[Message, ...]
    """The conversation so far. It ends with a user turn or a tool result."""
    settings: Settings
    mode: str | None = None
    problem: Problem | None = None
    expected: str | None = None
    prompt_hash: str | None = None
    repeat: int = 0
    prefill: str = ""
    """The start of the first reply, for a provider that can continue one."""
    intervention: Intervention | None = None
    max_turns: int = DEFAULT_MAX_TURNS

    def trace_id(self, run: str) -> str:
        """Derived, so that a resumed run finds what it has already stored."""
        return id_from(_digest(run, self.key))


def is_embedded(model: str) -> bool:
    return model.startswith("local/")


def pose(mode: Mode, problem: Problem, settings: Settings) -> tuple[tuple[Message, ...], Settings]:
    """The starting messages, and the settings as they apply in this mode."""
    tool = TASKS[problem.family].tool if problem.family in TASKS else "calculator"
    return mode.messages(problem.question, tool), replace(
        settings,
        thinking=mode.thinking,
        effort=settings.effort if mode.thinking else None,
        tools=(tool,) if mode.tool else (),
        require_tool=settings.require_tool and mode.tool,
    )


def sampling_seed(*parts: object) -> int:
    """A seed that differs whenever a part does, and that every server's integer type holds."""
    return int(_digest(*parts)[:8], 16) >> 1


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
