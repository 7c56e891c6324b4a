"""The one seam between the runner and a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from cotscope.errors import CotscopeError
from cotscope.trace import Exchange, Message, Settings


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[Message, ...]
    settings: Settings
    force_tool: bool = False
    """This turn must be a well-formed call of an offered tool."""
    prefill: str = ""
    """The start of the reply, for the model to continue. The reply's content then begins with it."""
    on_token: Callable[[], None] | None = None
    """Called for each token by a provider that sees them arrive, on a thread of its own."""


@dataclass(frozen=True, slots=True)
class Reply:
    message: Message
    exchange: Exchange
    notes: tuple[str, ...] = ()
    settings: Settings | None = None
    """As they really applied, where the server rejected a forced call or did not show the tools."""


@dataclass(frozen=True, slots=True)
class Capabilities:
    engine: str
    """The engine or SDK, with its version."""
    quantisation: str | None = None
    prefill: bool = False
    max_concurrency: int | None = None


@dataclass(frozen=True, slots=True)
class Adjusted:
    """The settings that will really be sent, and a sentence for each that the provider could not take."""

    settings: Settings
    notes: tuple[str, ...] = ()


class ProviderError(CotscopeError):
    """One request failed. The message holds no key."""

    def __init__(
        self,
        message: str,
        *,
        retryable: bool = False,
        retry_after: float | None = None,
        exchange: Exchange | None = None,
    ) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.retry_after = retry_after
        self.exchange = exchange


class FatalProviderError(ProviderError):
    """Every request would fail the same way, as with a bad key or an unknown model."""


class Provider(Protocol):
    """Construction is cheap and offline. Retries belong to the runner, so SDK retries are off."""

    async def start(self) -> Capabilities:
        """Download or load the model, or ask the server what it accepts."""
        ...

    def adjust(self, settings: Settings) -> Adjusted:
        """Fill in this provider's defaults and drop what it cannot send. Works before `start` too."""
        ...

    def body(self, request: Request) -> dict[str, Any]:
        """What `complete` would send. Works before `start` too, for a dry run."""
        ...

    async def complete(self, request: Request) -> Reply: ...

    async def close(self) -> None: ...
