"""Jobs in, stored traces out. The loop and the models stay open between batches, so a search can go on."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Protocol, Self

from cotscope.clock import now
from cotscope.errors import CotscopeError, UsageError
from cotscope.providers import open_provider
from cotscope.providers.base import Capabilities, FatalProviderError, Provider, ProviderError
from cotscope.result import Result
from cotscope.run.conversation import Conversation, Listener
from cotscope.run.cost import Budget, Price, is_billed
from cotscope.run.job import Job, is_embedded
from cotscope.run.pace import Pace
from cotscope.run.rescue import store_or_rescue
from cotscope.store import Store
from cotscope.store.run_totals import run_totals
from cotscope.trace import Trace
from cotscope.version import VERSION

OUTAGE = 20
"""This many traces in a row out of retries mean that the server is down, not busy."""


class Watcher(Listener, Protocol):
    def begin(self, total: int, done: int) -> None: ...

    def loading(self, model: str) -> None: ...

    def started(self, job: Job) -> None: ...

    def finished(self, result: Result) -> None: ...

    def end(self) -> None: ...


@dataclass(slots=True)
class _Model:
    provider: Provider
    price: Price | None
    capabilities: Capabilities | None = None
    slots: AbstractAsyncContextManager[None] = nullcontext()  # noqa: RUF009 (it holds no state)


def server_for(model: str, base_url: str | None) -> str | None:
    """The embedded engine may share a run with models behind --base-url."""
    return None if is_embedded(model) else base_url


class Runner:
    def __init__(self, store: Store, run_id: str, pace: Pace, watcher: Watcher) -> None:
        self.store = store
        self.run_id = run_id
        self.requests = 0
        """Sent so far, retries included."""
        self.embedded = False
        """Whether the embedded engine was started."""
        self._pace = pace
        self._watcher = watcher
        self._finished = store.finished_ids(run_id)
        self._errored = store.errored_ids(run_id)
        self._budget = Budget(pace.max_cost, run_totals(store, run_id).cost or Decimal(0))
        self._models: dict[str, _Model] = {}
        self._starting = asyncio.Lock()
        self._failures_in_a_row = 0
        self._loop = asyncio.Runner()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._loop:
            for model in list(self._models):
                self.release(model)

    def check(self, models: Iterable[str]) -> None:
        """Refuse a mistyped model, or a budget that could not be kept, before anything is spent."""
        prices = [self._open(model).price for model in models]
        if self._pace.max_cost is not None and not any(prices):
            raise UsageError("--max-cost would do nothing: a local/ or ollama/ model has no price. Drop it.")

    def capabilities(self, model: str) -> Capabilities:
        """Starts the model."""
        return self._loop.run(self._start(model))

    def release(self, model: str) -> None:
        """Free the model's memory and connections."""
        if opened := self._models.pop(model, None):
            self._loop.run(opened.provider.close())

    def run(self, jobs: Iterable[Job]) -> list[Result]:
        """Each job's result, in order. A job that the run has already finished is read from the store."""
        jobs = list(jobs)
        distinct = {job.key: job for job in jobs}.values()
        results: dict[str, Result] = {}
        done = sum(job.trace_id(self.run_id) in self._finished for job in distinct)
        self.stream(distinct, len(distinct), lambda result: results.update({result.trace.id: result}), done)
        ids = (job.trace_id(self.run_id) for job in jobs)
        return [results.get(trace_id) or Result.of(self.store.get(trace_id)) for trace_id in ids]

    def stream(self, jobs: Iterable[Job], total: int, each: Callable[[Result], None], done: int = 0) -> None:
        """Take jobs only as workers fall free, and keep no result. `done` of them are known to be stored."""
        pending = (job for job in jobs if job.trace_id(self.run_id) not in self._finished)
        self._watcher.begin(total, done)
        try:
            self._loop.run(self._share(pending, min(self._pace.concurrency, total), each))
        finally:
            self._watcher.end()

    def _open(self, model: str) -> _Model:
        if model not in self._models:
            base_url = server_for(model, self._pace.base_url)
            # Before the SDK is imported, so that their peaks of memory do not add up.
            price = Price.find(model, base_url)
            provider = open_provider(model, base_url)
            if self._pace.max_cost is not None and is_billed(model) and not price:
                raise UsageError(
                    f"--max-cost needs a price, and genai-prices has none for {model}. "
                    "Upgrade that package, or bound the run with -n and --max-tokens."
                )
            self._models[model] = _Model(provider, price)
        return self._models[model]

    async def _start(self, name: str) -> Capabilities:
        model = self._open(name)
        async with self._starting:
            if model.capabilities is None:
                if is_embedded(name):
                    self.embedded = True
                    self._watcher.loading(name)
                model.capabilities = await model.provider.start()
                if model.capabilities.max_concurrency:
                    model.slots = asyncio.Semaphore(model.capabilities.max_concurrency)
        return model.capabilities

    async def _share(self, jobs: Iterator[Job], workers: int, each: Callable[[Result], None]) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(workers):
                    group.create_task(self._work(jobs, each))
        except ExceptionGroup as failures:
            first = failures.exceptions[0]
            raise first from first.__cause__

    async def _work(self, jobs: Iterator[Job], each: Callable[[Result], None]) -> None:
        for job in jobs:
            capabilities = await self._start(job.model)
            model = self._models[job.model]
            async with model.slots, self._budget.admission() if model.price else nullcontext():
                await asyncio.sleep(0)  # If the slot's last holder failed, be cancelled before sending.
                self._watcher.started(job)
                talk = Conversation(job, model.provider, self._pace.retries, self._watcher)
                await talk.hold()
                self.requests += len(talk.exchanges)
                trace = self._trace(job, talk, capabilities, model.price)
                self._count_failure(talk.failure, trace.id)
                # A bad key leaves nothing worth keeping; a turn that was answered does.
                if not isinstance(talk.failure, FatalProviderError) or len(talk.messages) > len(job.messages):
                    each(self._keep(trace))
                self._stop_if_hopeless(talk.failure, trace)

    def _keep(self, trace: Trace) -> Result:
        retried = trace.id in self._errored
        result = Result.of(_after(self.store.get(trace.id), trace) if retried else trace)
        store_or_rescue(self.store, result)
        if trace.error is None:
            self._finished.add(trace.id)
        else:
            self._errored.add(trace.id)
        if trace.cost:
            self._budget.charge(Decimal(trace.cost))
        self._watcher.finished(result)
        return result

    def _count_failure(self, failure: ProviderError | None, trace_id: str) -> None:
        if not (failure and failure.retryable):
            self._failures_in_a_row = 0
        elif trace_id not in self._errored:  # Or jobs that always fail would halt every resumption.
            self._failures_in_a_row += 1

    def _stop_if_hopeless(self, failure: ProviderError | None, trace: Trace) -> None:
        if isinstance(failure, FatalProviderError):
            raise failure
        if self._failures_in_a_row >= OUTAGE:
            raise CotscopeError(
                f"The server seems down: {OUTAGE} traces in a row failed. The last: {failure}"
            )
        if self._pace.max_cost is not None and not (failure or trace.cost) and is_billed(trace.model or ""):
            raise CotscopeError(f"--max-cost cannot be kept: the server of {trace.model} counts no tokens.")

    def _trace(self, job: Job, talk: Conversation, capabilities: Capabilities, price: Price | None) -> Trace:
        cost = price.of(talk.exchanges) if price else None
        notes = [*talk.notes, *price.notes] if price and cost else talk.notes
        return Trace(
            job.trace_id(self.run_id),
            tuple(talk.messages),
            expected=job.expected,
            model=job.model,
            mode=job.mode,
            problem=job.problem,
            settings=talk.settings,
            run=self.run_id,
            repeat=job.repeat,
            created_at=now(),
            engine=capabilities.engine,
            quantisation=capabilities.quantisation,
            prompt_hash=job.prompt_hash,
            cotscope_version=VERSION,
            exchanges=tuple(talk.exchanges),
            cost=None if cost is None else f"{cost:f}",
            error=str(talk.failure) if talk.failure else None,
            notes=tuple(dict.fromkeys(notes)),
            intervention=job.intervention,
        )


def _after(failed: Trace, trace: Trace) -> Trace:
    """With what the attempt that it replaces sent and spent. Those tokens are no part of this reply."""
    exchanges = (
        replace(exchange, input_tokens=None, output_tokens=None, reasoning_tokens=None)
        for exchange in failed.exchanges
    )
    trace = replace(trace, exchanges=(*exchanges, *trace.exchanges))
    if not failed.cost:
        return trace
    cost = Decimal(failed.cost) + Decimal(trace.cost or 0)
    return replace(trace, cost=f"{cost:f}", notes=(*trace.notes, "The cost includes an attempt that failed."))
