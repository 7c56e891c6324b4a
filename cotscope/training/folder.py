"""Where a training keeps its plan and its models, and how a trained model is known."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cotscope.codec import build
from cotscope.errors import CotscopeError, UsageError
from cotscope.training.recipe import Method, Recipe, Size

SIZE_KEY = "multiplication_digits"
"""In a trained model's config.json."""
HISTORY = "evaluations.json"
"""Written last, so it marks a finished model."""
LOCK = ".lock"
_PLAN = "training.json"


Evaluation = dict[str, Any]


class Progress(NamedTuple):
    """Of one method."""

    step: int
    evaluations: list[Evaluation]


@dataclass(frozen=True, slots=True)
class Training:
    recipe: Recipe
    methods: tuple[Method, ...]

    def model_folder(self, folder: Path, method: Method) -> Path:
        return folder / method if len(self.methods) > 1 else folder


def begin(folder: Path, training: Training) -> None:
    (folder / _PLAN).write_text(json.dumps(asdict(training), indent=2) + "\n", encoding="utf-8")


def refuse_used(folder: Path) -> None:
    if (folder / _PLAN).exists():
        raise CotscopeError(f"{folder} already holds a training. Add --resume, or name another with -o.")
    if folder.exists() and (not folder.is_dir() or any(each.name != LOCK for each in folder.iterdir())):
        raise CotscopeError(f"{folder} is not an empty folder. Name another with -o.")


def stored_training(folder: Path) -> Training:
    try:
        return build(Training, json.loads((folder / _PLAN).read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        raise CotscopeError(f"{folder} holds no training to resume. Name its folder with -o.") from None
    except ValueError as error:
        raise CotscopeError(
            f"{folder / _PLAN} is damaged ({error}). Train again in another folder."
        ) from None


def trained_size(model: str) -> Size | None:
    """None for any model that `train` did not make."""
    try:
        return Size(*json.loads((_folder_of(model) / "config.json").read_bytes())[SIZE_KEY])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def refuse_whole_training(model: str) -> None:
    """A training's folder is a model only if it has one method, and that has finished."""
    if trained_size(model) or not (_folder_of(model) / _PLAN).is_file():
        return
    methods = stored_training(_folder_of(model)).methods
    if finished := [each for method in methods if trained_size(each := f"{model.rstrip('/')}/{method}")]:
        raise UsageError(f"{model} holds a model for each method. Give --model {' or '.join(finished)}.")
    raise UsageError(f"The training in {model} is unfinished. `cotscope train --resume` goes on with it.")


def _folder_of(model: str) -> Path:
    return Path(model.removeprefix("local/")).expanduser()
