"""The user's own problems, from CSV or JSONL."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from cotscope.errors import CotscopeError
from cotscope.exact import from_digits
from cotscope.tasks.base import Options, Task
from cotscope.tasks.cells import read_expected, read_operands
from cotscope.tasks.problems import Posed, pose
from cotscope.tasks.registry import PRESETS, TASKS, find_task
from cotscope.trace import Problem

T = TypeVar("T")

MAX_BYTES = 50_000_000

_HEADER_WITHIN = 50
_ALIASES = {
    **dict.fromkeys(("prompt", "problem", "input"), "question"),
    **dict.fromkeys(("answer", "target", "expectedanswer", "correctanswer"), "expected"),
}
_FOOTER = re.compile(r"(?:grand |sub-?)?totals?:?|(?:sum|average|mean|count):?", re.IGNORECASE)
_LAYOUTS = [{"question"}, *(set(task.operands) for task in TASKS.values())]
_COLUMNS = {"task", "expected"}.union(*_LAYOUTS)
_NEEDED = (
    "a question column, or a task's operands, such as a and b for add. `cotscope tasks --json` names them"
)


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: Mapping[str, str]
    """The known columns that are not empty."""
    decimal_commas: bool = False

    def read(self, column: str, reader: Callable[..., T], *arguments: str) -> T:
        cell = self.cells[column]
        try:
            return reader(*arguments, cell, self.decimal_commas)
        except ValueError as error:
            shown = cell if len(cell) <= 70 else f"{cell[:70]}…"
            raise ValueError(f"{column} '{shown}' {error}") from None


def read_problems(path: Path, task: str | None = None, options: Options | None = None) -> list[Posed]:
    """Every problem in the file. `task` applies to rows that do not name their own."""
    if task:
        find_task(task)
    text = _read_text(path)
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith("{")
    problems: list[Posed] = []
    for row in _json_rows(path, text) if is_json else _csv_rows(path, text):
        try:
            problem, expected = _pose_row(row, task, options or {}, path.stem)
        except (ValueError, CotscopeError) as error:
            raise _at(path, row.line, str(error)) from None
        # The file's name keeps these apart from drawn problems of the same task and size.
        labelled = {**problem.options, "file": path.name}
        problems.append(Posed(replace(problem, index=len(problems), options=labelled), expected))
    if not problems:
        raise CotscopeError(f"{path} holds no problems.")
    return problems


def _pose_row(row: _Row, default_task: str | None, options: Options, file_name: str) -> Posed:
    name = row.cells.get("task", default_task or "").lower()
    task = _task_for(row, name)
    if task is None:
        if _FOOTER.fullmatch(row.cells["question"]):
            raise ValueError(
                f"'{row.cells['question']}' is a spreadsheet's summary, not a question. Remove the row"
            )
        expected = row.read("expected", read_expected) if "expected" in row.cells else None
        return Posed(Problem(row.cells.get("task", name or file_name), row.cells["question"]), expected)
    operands = tuple(
        operand for column, kind in task.operands.items() for operand in row.read(column, read_operands, kind)
    )
    if not operands or not 0 < task.measure(operands) <= task.sizes[-1]:
        raise ValueError(f"{task.name} takes from 1 to {task.sizes[-1]:,} {task.size_unit}")
    problem, expected = pose(task, operands, options)
    if "expected" in row.cells and not _agrees(row, expected or ""):
        raise ValueError(f"the answer is {expected}, not {row.cells['expected']}. Mend it or leave it empty")
    return Posed(replace(problem, question=row.cells.get("question", problem.question)), expected)


def _task_for(row: _Row, name: str) -> Task | None:
    """The task whose operands the row gives; None for a question in the user's own words."""
    if name and (name in TASKS or name in PRESETS or "question" not in row.cells):
        candidates = [find_task(name)[0]]
    else:
        candidates = [] if "question" in row.cells else list(TASKS.values())
    fitting = [task for task in candidates if task.operands.keys() <= row.cells.keys()]
    most = max((len(task.operands) for task in fitting), default=0)
    fitting = [task for task in fitting if len(task.operands) == most]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        names = " or ".join(task.name for task in fitting)
        raise ValueError(f"these columns could be for {names}. Say which with --task, or in a task column")
    if "question" in row.cells:
        return None
    if name:
        missing = [column for column in candidates[0].operands if column not in row.cells]
        raise ValueError(f"{name} needs a value for {' and '.join(missing)}")
    raise ValueError(f"there is no problem here. A row needs {_NEEDED}")


def _agrees(row: _Row, answer: str) -> bool:
    if re.findall(r"[^\s,]+", row.cells["expected"]) == answer.split():
        return True
    given = row.read("expected", read_expected)
    decimals = all(re.fullmatch(r"-?[0-9]+\.[0-9]+", text) for text in (given, answer))
    return from_digits(given) == from_digits(answer) if decimals else given == answer


def _read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            text = stream.read(MAX_BYTES + 1)
    except UnicodeDecodeError:
        raise CotscopeError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8" or JSONL.') from None
    except OSError as error:
        raise CotscopeError(f"Cannot read {path}: {error.strerror}.") from None
    if len(text) > MAX_BYTES:
        raise CotscopeError(f"{path} is larger than {MAX_BYTES // 10**6} MB. Split it.")
    # Problems that a chat model wrote are often pasted with their code fence.
    return re.sub(r"\A(\s*)```.*\n((?s:.*))```\s*\Z", r"\1\n\2", text)


def _csv_rows(path: Path, text: str) -> Iterator[_Row]:
    delimiter, skipped, header = _find_header(path, text)
    if header == ["question"]:
        # With one column there is nothing to separate, so a comma is part of the question.
        delimiter = "\0"
    # Without `strict`, a quotation mark that is never closed would swallow the rows after it.
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    width = max(place for place, column in enumerate(header, 1) if column)
    try:
        for cells in islice(reader, skipped + 1, None):
            if any(map(str.strip, cells[width:])):
                raise _at(
                    path, reader.line_num, f"there are more values than columns. Quote any with '{delimiter}'"
                )
            if any(cell.strip().strip("-:") for cell in cells) and list(map(_column, cells)) != header:
                known = _known(path, reader.line_num, list(zip(header, cells, strict=False)))
                yield _Row(reader.line_num, known, decimal_commas=delimiter == ";")
    except csv.Error as error:
        raise _at(
            path, reader.line_num, f"this is not readable as CSV ({error}). Check its quotation marks"
        ) from None


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The delimiter, the number of rows above the header, and the header's columns."""
    for place, line in enumerate(islice(io.StringIO(text), _HEADER_WITHIN)):
        for delimiter in ",;\t|":
            cells = next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
            )
            header = [_column(cell) for cell in cells]
            if any(layout <= set(header) for layout in _LAYOUTS):
                return delimiter, place, header
    raise CotscopeError(f"{path} has no header that cotscope knows. It needs {_NEEDED}.")


def _json_rows(path: Path, text: str) -> Iterator[_Row]:
    # A number keeps its written digits.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    gaps = re.compile(r"[\s,\[\]\ufeff]*")
    line, end = 1, 0
    while (start := end + len(gaps.match(text, end)[0])) < len(text):  # type: ignore[index]
        line += text.count("\n", end, start)
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise _at(path, line, "this is not a JSON object. The file needs one object a line")
        yield _Row(line, _known(path, line, [(_column(key), value) for key, value in record.items()]))
        line += text.count("\n", start, end)


def _known(path: Path, line: int, pairs: list[tuple[str, Any]]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for column, value in pairs:
        if column not in _COLUMNS or value is None:
            continue
        if isinstance(value, list) and column == "terms" and all(isinstance(term, str) for term in value):
            value = "; ".join(value)
        if not isinstance(value, str):
            raise _at(path, line, f"{column} must be text or a number")
        if value.strip() and cells.setdefault(column, value.strip()) != value.strip():
            raise _at(path, line, f"two columns give different values for {column}. Remove or rename one")
    return cells


def _column(heading: str) -> str:
    name = re.sub(r"[\W_]", "", heading.lower())
    return _ALIASES.get(name, name)


def _at(path: Path, line: int, sentence: str) -> CotscopeError:
    return CotscopeError(f"{path}, line {line}: {sentence}{'' if sentence[-1] in '.?' else '.'}")
