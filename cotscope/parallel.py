"""Work on many traces with every core, in order and in bounded memory."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from cotscope.errors import CotscopeError
from cotscope.result import Result
from cotscope.trace import Trace

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

_WORTH_WORKERS = 1_500_000
"""Characters. Less is done here, since a worker takes longer to start than that takes to diagnose."""
_BATCH = 150_000
_COST_OF_A_TRACE = 300
"""What even an empty trace costs, counted in characters."""


def diagnose_all(traces: Iterable[Trace]) -> Iterator[Result]:
    return on_all_cores(Result.of, traces, size_of)


def size_of(trace: Trace) -> int:
    return _COST_OF_A_TRACE + sum(len(message.content) + len(message.reasoning) for message in trace.messages)


def on_all_cores(function: Callable[[T], R], items: Iterable[T], size: Callable[[T], int]) -> Iterator[R]:
    """Like `map`. `size` is an item's cost in characters; the function, items and results must pickle.

    Workers import the main module, so a script that calls this needs a `__main__` guard.
    """
    rest, done, cores = iter(items), 0, usable_cores()
    for item in rest:
        yield function(item)
        done += size(item)
        if done > _WORTH_WORKERS and cores > 1:
            yield from _in_workers(function, _batches(rest, size), cores)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def worker_pool(workers: int) -> Iterator["Executor"]:
    """Its processes leave Ctrl-C to this one, and end with it."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # A fork would copy the caller's threads' locks and its database connection.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        yield pool
    except BrokenExecutor:
        raise CotscopeError("A worker process was killed, most likely for want of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(items: Iterator[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= _BATCH:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _in_workers(function: Callable[[T], R], batches: Iterator[list[T]], cores: int) -> Iterator[R]:
    waiting: deque[Future[list[R]]] = deque()
    with worker_pool(cores) as pool:
        for batch in batches:
            waiting.append(pool.submit(_apply, function, batch))
            if len(waiting) > 2 * cores:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()


def _apply(function: Callable[[T], R], batch: list[T]) -> list[R]:
    return [*map(function, batch)]


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
