"""What models, tasks and modes are called in a report, for a reader who does not know cotscope."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cotscope.errors import UsageError, unknown_name
from cotscope.literal import literal
from cotscope.tasks import PRESETS, TASKS
from cotscope.tasks.multiply import LENGTHS
from cotscope.wording import counted, short_model

_DOING = {
    "add": "adding two numbers",
    "multiply": "multiplying two numbers",
    "sum-list": "adding up a list",
    "expression": "nested arithmetic",
    "letters": "counting a letter",
    "count-ones": "counting the 1s in a list of digits",
    "count-words": "counting a word",
    "count-to": "counting up from 1",
    "copy": "copying digits",
    "recall": "recalling a digit",
    "relay": "passing an id between tools",
    "subtract": "subtracting two numbers",
    "count-bits": "converting to binary and counting the 1s",
    "length": "counting the letters in a string",
    "word-count": "counting the words in a list",
    "question": "",
    "sum60": "adding two 60-digit numbers",
}
_MODES = {
    "direct": "answer only",
    "cot": "step by step",
    "tool": "with a tool",
    "think": "with thinking",
    "code": "with Python",
}
_MANNERS = _MODES | {"direct": "answering directly", "cot": "working step by step"}
_SIZES = {
    **dict.fromkeys(("add", "multiply", "subtract"), ("digits", "in the longer of the two numbers")),
    **dict.fromkeys(("letters", "length"), ("letters", "in the text")),
    "sum-list": ("numbers", "in the list"),
    "expression": ("numbers", "in the expression"),
    "count-bits": ("digits", "in the number"),
    "word-count": ("words", "in the list"),
    "relay": ("characters", "in the id"),
}
_VENDOR = re.compile(r"^[a-z-]+_(?=[a-z0-9.]+-)")
"""As in `google_gemma-3-4b-it`."""
_MOST_LISTED = 3


@dataclass(frozen=True, slots=True)
class Names:
    models: Mapping[str, str] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, models: Sequence[str], renames: Iterable[str] = ()) -> "Names":
        """Short names, where they tell the models apart. Each rename is `MODEL=NAME`."""
        short = {model: _VENDOR.sub("", short_model(model)) for model in models}
        sharing = Counter(short.values())
        names = {model: name if sharing[name] == 1 else literal(model) for model, name in short.items()}
        renamed: dict[str, str] = {}
        for rename in renames:
            old, _, new = (part.strip() for part in rename.partition("="))
            if not (old and new):
                raise UsageError(f"--rename takes MODEL=NAME, such as gpt-4o=GPT-4o, not '{rename}'.")
            meant = (
                [old]
                if old in models
                else [model for model in models if old in (short_model(model), short[model])]
            )
            if not meant:
                raise unknown_name("model in this report", old, [*models, *sharing])
            renamed |= dict.fromkeys(meant, literal(new))
        return cls(names | renamed, renamed)

    def among(self, models: Iterable[str | None]) -> "Names":
        """For a figure of these models alone, which need not be told from those that it leaves out.

        Two local models of one name are different weights, so theirs stay apart.
        """
        local = {model: name for model, name in self.models.items() if model.startswith("local/")}
        return Names({**Names.of([*filter(None, set(models))]).models, **local, **self.renamed}, self.renamed)

    def model(self, model: str | None) -> str:
        return self.models.get(model or "") or short_model(model)

    def several(self, models: Iterable[str | None]) -> str:
        return listed([self.model(model) for model in models], "model")


def doing(task: str | None) -> str:
    """Such as `adding two numbers`; the task's own name where it is the user's."""
    if task in PRESETS and task not in _DOING:
        return f"{doing(PRESETS[task][0].name)} ({task})"
    return _DOING.get(task or "", literal(task or ""))


def task_title(task: str | None) -> str:
    built_in = task in _DOING or task in PRESETS
    return (capitalised(doing(task)) if built_in else doing(task)) or "Other questions"


def size_unit(task: str | None) -> str:
    """Empty for a task of the user's own."""
    known = PRESETS[task][0] if task in PRESETS else TASKS.get(task or "")
    return _SIZES[task][0] if task in _SIZES else known.size_unit if known else ""


def size_title(task: str | None) -> str:
    """Of an axis."""
    unit, where = _SIZES.get(task or "", (size_unit(task), "in the problem"))
    return f"{capitalised(unit)} {where}" if unit else "Size of the problem"


def sized(task: str | None, size: int, options: Mapping[str, str] | None = None) -> str:
    unit = size_unit(task)
    if options and LENGTHS in options:
        return f"{literal(options[LENGTHS]).replace('x', ' by ')} digits"
    return f"{size:,} {unit.removesuffix('s') if size == 1 else unit}" if unit else f"size {size:,}"


def mode_name(mode: str | None) -> str:
    """Such as `step by step`; the mode's own name where it is the user's."""
    return _MODES.get(mode or "", literal(mode or ""))


def manner(mode: str | None) -> str:
    """A mode as it follows a verb: `got 80% right working step by step`."""
    return _MANNERS.get(mode, f"in mode {literal(mode)}") if mode else ""


def ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 * (number % 100 not in (11, 12, 13)), "th")
    return f"{number:,}{ending}"


def mode_rank(mode: str | None) -> int:
    return [*_MODES, mode].index(mode)


def listed(names: Iterable[str], noun: str) -> str:
    """`a, b and c`, or how many there are."""
    distinct = [name for name in dict.fromkeys(names) if name]
    if len(distinct) > _MOST_LISTED:
        return counted(len(distinct), noun)
    return " and ".join(filter(None, (", ".join(distinct[:-1]), *distinct[-1:])))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
