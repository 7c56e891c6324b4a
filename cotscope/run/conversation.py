"""One job's turns with a model: requests, retries and the tool loop."""

import random
from asyncio import sleep
from dataclasses import replace
from typing import Protocol

from cotscope.providers.base import FatalProviderError, Provider, ProviderError, Reply, Request
from cotscope.run.job import Job
from cotscope.tools import answer_call
from cotscope.trace import Exchange, Message, Settings

STUCK_TURNS = 4
"""A small model may repeat one call to the turn limit, and each turn costs more than the last."""

FIRST_DELAY = 0.25
LONGEST_DELAY = 10.0
LONGEST_RETRY_AFTER = 900.0
"""A server that asks for a longer wait is out of quota, and --resume serves better than a silent stall."""


class Listener(Protocol):
    def token(self) -> None:
        """Called from the embedded engine's thread."""

    def retrying(self, error: ProviderError, delay: float) -> None: ...


def first_request(job: Job, settings: Settings) -> Request:
    opening = job.messages[-1].role != "tool" and not job.prefill
    force = settings.require_tool and bool(settings.tools) and opening
    return Request(job.messages, settings, force_tool=force, prefill=job.prefill)


def retry_delay(error: ProviderError, failures: int) -> float:
    """Exponential, with jitter so that workers do not return in step, and never under Retry-After."""
    backoff = min(FIRST_DELAY * 2.0 ** min(failures, 16), LONGEST_DELAY) * random.uniform(0.5, 1)
    return max(backoff, error.retry_after or 0)


class Conversation:
    """Whatever was exchanged stays here, whether or not the job was finished."""

    def __init__(self, job: Job, provider: Provider, retries: int, listener: Listener) -> None:
        self._job = job
        self._provider = provider
        self._retries = retries
        self._listener = listener
        adjusted = provider.adjust(job.settings)
        self.settings = adjusted.settings
        self.notes = list(adjusted.notes)
        self.messages: list[Message] = list(job.messages)
        self.exchanges: list[Exchange] = []
        self.failure: ProviderError | None = None

    async def hold(self) -> None:
        try:
            await self._take_turns()
        except ProviderError as error:
            self.failure = error

    async def _take_turns(self) -> None:
        request = first_request(self._job, self.settings)
        calls = []
        for turn in range(1, self._job.max_turns + 1):
            reply = await self._ask(request)
            message = reply.message
            self.exchanges.append(reply.exchange)
            self.notes += reply.notes
            self.settings = reply.settings or self.settings
            # The arguments of a call in a cut turn may look whole and have lost digits.
            wants_tools = bool(message.tool_calls) and message.finish_reason in ("stop", "tool_calls")
            calls.append([(call.name, call.arguments) for call in message.tool_calls])
            stuck = wants_tools and calls[-STUCK_TURNS:] == calls[-1:] * STUCK_TURNS
            if stuck:
                self.notes.append(
                    f"The model made the same call {STUCK_TURNS} turns in a row, so it was stopped."
                )
            if stuck or (wants_tools and turn == self._job.max_turns):
                self.messages.append(replace(message, finish_reason="turn_limit"))
                return
            self.messages.append(message)
            if not wants_tools:
                return
            self.messages += [answer_call(call, self.settings.tools) for call in message.tool_calls]
            request = Request(tuple(self.messages), self.settings)

    async def _ask(self, request: Request) -> Reply:
        request, failures = replace(request, on_token=self._listener.token), 0
        while True:
            try:
                return await self._provider.complete(request)
            except ProviderError as error:
                if error.exchange:
                    self.exchanges.append(error.exchange)
                if not self._worth_retrying(error, failures):
                    raise
                delay = retry_delay(error, failures)
                self._listener.retrying(error, delay)
            failures += 1
            await sleep(delay)

    def _worth_retrying(self, error: ProviderError, failures: int) -> bool:
        if isinstance(error, FatalProviderError) or not error.retryable:
            return False
        return failures < self._retries and (error.retry_after or 0) <= LONGEST_RETRY_AFTER
