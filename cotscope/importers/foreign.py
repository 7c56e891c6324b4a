"""What another tool's log says about how a trace was run."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from cotscope.importers.values import ordinary
from cotscope.trace import Message, Settings


def utc_time(value: Any) -> str | None:
    """In the database's format. A time without a zone is taken as UTC."""
    try:
        time = datetime.fromisoformat(value)
        time = time.astimezone(UTC) if time.tzinfo else time
    except (TypeError, ValueError, OverflowError):
        return None
    return time.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def count(value: Any) -> int | None:
    return value if type(value) is int else None


def at(value: Any, *path: str | int) -> Any:
    """A nested field, or None where a log has no such thing."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def settings_of(options: Any, messages: Sequence[Message], *, require_tool: bool = False) -> Settings:
    """Nobody asked for thinking to be off here, so thinking that appears was allowed."""
    rest = ordinary(options) if isinstance(options, dict) else {}
    temperature = rest.pop("temperature", None)
    return Settings(
        temperature=temperature if isinstance(temperature, int | float) else None,
        max_tokens=count(rest.pop("max_tokens", None)),
        seed=count(rest.pop("seed", None)),
        thinking=any(message.reasoning_kind for message in messages),
        require_tool=require_tool,
        # Headers can hold an API key.
        options={name: value for name, value in rest.items() if value is not None and "headers" not in name},
    )
