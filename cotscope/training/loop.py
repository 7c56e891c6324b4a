"""Train one method for a stretch, from its checkpoint to the next."""

import json
import time
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import torch

from cotscope.errors import CotscopeError
from cotscope.training.folder import HISTORY, Evaluation, Progress
from cotscope.training.learner import Learner
from cotscope.training.network import answer, save_network
from cotscope.training.recipe import Method, Recipe, Split
from cotscope.training.sequences import Problems, draw, held_out

_CHECKPOINT = "checkpoint.pt"
_EVALUATIONS = 30
_STEPS_A_DRAW = 250
_HELD_OUT = {"validation": 1000, "test": 2000}
_NARROW_STRETCH, _WIDE_STRETCH = 4, 60
"""Seconds: long beside the time that such a model takes to load and save."""
_TIMED_STEPS = 5
_TIMED_SECONDS = 0.5


def use_threads_for(recipe: Recipe) -> None:
    torch.set_flush_denormal(True)
    if recipe.narrow:
        torch.set_num_threads(1)


def advance(recipe: Recipe, method: Method, folder: Path, device: torch.device) -> Progress:
    """Where stretches end, and which process takes each, makes no difference to the model."""
    use_threads_for(recipe)
    folder.mkdir(exist_ok=True)
    learner = Learner(recipe, method, device)
    step, history = _restore(learner, folder, device)
    every = -(-recipe.steps // _EVALUATIONS)
    until = time.monotonic() + (_NARROW_STRETCH if recipe.narrow else _WIDE_STRETCH)
    while step < recipe.steps:
        learner.learn(_problems_at(recipe, step, device), step)
        step += 1
        if step % every == 0 and step < recipe.steps:
            history.append(_evaluate(learner, "validation", step, device))
        if time.monotonic() > until and step < recipe.steps:
            _replace(folder / _CHECKPOINT, partial(torch.save, (step, history, learner.state())))
            return Progress(step, history)
    # The test split is read only here.
    history.append(_evaluate(learner, "test", step, device))
    save_network(learner.network, folder)
    _replace(folder / HISTORY, lambda path: path.write_text(json.dumps(history)))
    (folder / _CHECKPOINT).unlink(missing_ok=True)
    return Progress(step, history)


def progress_in(recipe: Recipe, method: Method, folder: Path, device: torch.device) -> Progress:
    if not (path := folder / HISTORY).exists():
        return Progress(*_restore(Learner(recipe, method, device), folder, device))
    try:
        return Progress(recipe.steps, json.loads(path.read_bytes()))
    except ValueError as error:
        raise _damaged(path) from error


def seconds_left(recipe: Recipe, method: Method, step: int, device: torch.device) -> float:
    """Timed on a model that is then thrown away, at steps spread out, since `icot`'s grow shorter."""
    if not (left := recipe.steps - step):
        return 0
    use_threads_for(recipe)
    learner, problems = Learner(recipe, method, device), _problems_at(recipe, 0, device)
    learner.learn(problems, step)
    started, timed = time.monotonic(), 0
    while not timed or (time.monotonic() - started < _TIMED_SECONDS and timed < left):
        for part in range(_TIMED_STEPS):
            learner.learn(problems, step + left * (2 * part + 1) // (2 * _TIMED_STEPS))
        learner.network.lm_head.weight[0, 0].item()  # Waits for a GPU to finish.
        timed += _TIMED_STEPS
    return left * (time.monotonic() - started) / timed


def _problems_at(recipe: Recipe, step: int, device: torch.device) -> Problems:
    first = step % _STEPS_A_DRAW * recipe.batch
    return _drawn(recipe, step - step % _STEPS_A_DRAW, device).rows(slice(first, first + recipe.batch))


@lru_cache(1)
def _drawn(recipe: Recipe, start: int, device: torch.device) -> Problems:
    """Seeded by the step, so that a resumed training sees what an unbroken one would, as does each method."""
    generator = torch.Generator().manual_seed(hash((recipe.seed, start)) % 2**32)
    return draw(recipe.size, "training", _STEPS_A_DRAW * recipe.batch, generator).to(device)


def _evaluate(learner: Learner, split: Split, step: int, device: torch.device) -> Evaluation:
    problems = held_out(learner.recipe.size, split, _HELD_OUT[split]).to(device)
    right = answer(learner.network, problems) == problems.answer
    return {
        "method": learner.method,
        "step": step,
        "accuracy": round(int(right.all(1).sum()) / len(right), 6),
        "digit_accuracy": [round(count / len(right), 6) for count in right.sum(0).tolist()],
        "split": split,
        "problems": len(right),
    }


def _restore(learner: Learner, folder: Path, device: torch.device) -> tuple[int, list[Evaluation]]:
    if not (path := folder / _CHECKPOINT).exists():
        return 0, []
    try:
        step, history, state = torch.load(path, map_location=device, weights_only=True)
        learner.restore(state)
    except Exception as error:  # A damaged archive raises any of half a dozen kinds.
        raise _damaged(path) from error
    return step, history


def _damaged(path: Path) -> CotscopeError:
    return CotscopeError(f"{path} is damaged. Delete it, and --resume starts this method again.")


def _replace(path: Path, save: Callable[[Path], object]) -> None:
    unfinished = path.with_suffix(".partial")
    save(unfinished)
    unfinished.replace(path)
