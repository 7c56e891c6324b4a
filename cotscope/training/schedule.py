"""Share the cores among the methods, so that they keep abreast and end together."""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from multiprocessing import active_children
from pathlib import Path

import torch

from cotscope.parallel import usable_cores, worker_pool
from cotscope.training.folder import Evaluation, Progress, Training
from cotscope.training.loop import advance, progress_in, seconds_left
from cotscope.training.recipe import Method, Recipe

_WORTH_WORKERS = 30
"""Seconds. Less is done here, since each worker must first import torch."""


class Schedule:
    """What is left of a training. Making one takes a second or two, to time each method."""

    def __init__(self, training: Training, output: Path, device: torch.device) -> None:
        self._recipe, self._device = training.recipe, device
        self._folders = {method: training.model_folder(output, method) for method in training.methods}
        self.progress = {
            method: progress_in(self._recipe, method, folder, device)
            for method, folder in self._folders.items()
        }
        costs = [
            seconds_left(self._recipe, method, self.progress[method].step, device)
            for method in self._behind_first()
        ]
        shared = device.type == "cpu" and self._recipe.narrow and sum(costs) > _WORTH_WORKERS
        self.workers = min(usable_cores(), len(costs)) if shared else 1
        self.seconds = max([*costs, sum(costs) / self.workers])

    @property
    def evaluations(self) -> list[Evaluation]:
        """By step and then method, as far as every method has got. So the list only grows at its end."""
        abreast = zip(*(each.evaluations for each in self.progress.values()), strict=False)
        return [evaluation for same_step in abreast for evaluation in same_step]

    def run(self) -> Generator[None, None, None]:
        """Yields at the start, and whenever `progress` changes."""
        yield
        if self.workers > 1:
            yield from self._in_workers()
        while waiting := self._behind_first():
            self.progress[waiting[0]] = advance(*self._job(waiting[0]))
            yield

    def _in_workers(self) -> Iterator[None]:
        running: dict[Future[Progress], Method] = {}
        others = set(active_children())
        with worker_pool(self.workers) as pool:
            try:
                while unfinished := self._behind_first():
                    waiting = [method for method in unfinished if method not in running.values()]
                    for method in waiting[: self.workers - len(running)]:
                        running[pool.submit(advance, *self._job(method))] = method
                    for stretch in wait(running, return_when=FIRST_COMPLETED).done:
                        self.progress[running.pop(stretch)] = stretch.result()
                    yield
            finally:
                # Ctrl-C need not wait for a stretch to end, since a checkpoint is replaced whole.
                for worker in set(active_children()) - others:
                    worker.terminate()

    def _behind_first(self) -> list[Method]:
        steps = {method: each.step for method, each in self.progress.items()}
        return sorted((each for each in steps if steps[each] < self._recipe.steps), key=steps.__getitem__)

    def _job(self, method: Method) -> tuple[Recipe, Method, Path, torch.device]:
        return self._recipe, method, self._folders[method], self._device
