"""How a run ends: the modes side by side, then the failures that tell most."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from cotscope.render.excerpt import Excerpt, excerpt_of
from cotscope.render.layout import result_lines
from cotscope.render.lines import Line, Piece, paragraph, piece, rule, spaced, table
from cotscope.render.palette import outcome_label, outcome_tone
from cotscope.render.terminal import make_console, page_width, print_lines
from cotscope.render.words import cause, counted, short_id
from cotscope.result import Result
from cotscope.store import Filter, Row, Store

_DRAWN = 3
"""Failures drawn after a summary."""

_CANDIDATES = 8
"""Failures of one sort that are read to find its clearest."""


def print_ending(store: Store, run: str) -> None:
    console = make_console()
    print_lines(console, ending_lines(store, run, page_width(console)))


def ending_lines(store: Store, run: str, width: int) -> list[Line]:
    rows = store.rows(Filter(runs=(run,)), "oldest")
    if not rows:
        return []
    groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in sorted(rows, key=_group_order):
        groups[row.model or "", row.mode or ""].append(row)
    one_model = len({model for model, _ in groups}) == 1
    if len(rows) == len(groups):
        results = [Result.of(store.get(row.id)) for (row,) in groups.values()]
        overview = _side_by_side(list(groups.values()), results, width)
        drawn = [excerpt_of(result) for result in results if _worth_drawing(result)]
    else:
        overview = _summary(list(groups.values()), width)
        drawn = _most_telling(store, rows)
    return spaced(
        overview,
        *([rule(width), *result_lines(each, width, model=not one_model)] for each in drawn),
        [rule(width), *_next_steps(run, rows, drawn, width)],
    )


def _group_order(row: Row) -> tuple[str, int, str]:
    usual = ("direct", "cot", "tool")
    return row.model or "", usual.index(row.mode) if row.mode in usual else len(usual), row.mode or ""


def _worth_drawing(result: Result) -> bool:
    return result.diagnosis.outcome != "correct" or bool(result.diagnosis.findings)


def _by_model(
    groups: Sequence[Sequence[Row]], header: list[Piece], body: list[list[Piece]], width: int
) -> list[Line]:
    """A table for each model, under its name, with the columns aligned throughout."""
    first, *lines = table([header, *body], width)
    tables: dict[str, list[Line]] = {}
    for (row, *_), line in zip(groups, lines, strict=True):
        model = row.model or ""
        tables.setdefault(model, [*paragraph(model, width, "strong"), first]).append(line)
    return spaced(*tables.values())


def _side_by_side(groups: Sequence[Sequence[Row]], results: Sequence[Result], width: int) -> list[Line]:
    header = [Piece(name, "muted") for name in ("mode", "outcome", "trace", "cause")]
    body = [
        [
            piece(row.mode or ""),
            Piece(outcome_label(row.outcome), outcome_tone(row.outcome)),
            Piece(short_id(row.id), "muted"),
            Piece(cause(row)),
        ]
        for (row,) in groups
    ]
    return spaced(_by_model(groups, header, body, width), _answers(results, width))


def _answers(results: Sequence[Result], width: int) -> list[Line]:
    """Every answer under the expected one, by place value, where they all fit on a line."""
    expected = results[0].diagnosis.expected
    values = [("expected", expected)] if expected is not None else []
    values += [
        (result.trace.mode or "", result.diagnosis.answer)
        for result in results
        if result.diagnosis.answer is not None
    ]
    if len({result.trace.model for result in results}) > 1 or len(values) < 2:
        return []
    labels, numbers = (
        [piece(label, "muted") for label, _ in values],
        [piece(value or "") for _, value in values],
    )
    margin = max(len(label.text) for label in labels) + 2
    fitting = [number.text for number in numbers if margin + len(number.text) <= width]
    if len(fitting) < 2 or numbers[0].text not in fitting:
        return []
    longest = max(map(len, fitting))
    return [
        (
            label._replace(text=label.text.ljust(margin)),
            Piece(number.text.rjust(longest))
            if number.text in fitting
            else Piece(f"({len(number.text):,} characters long)", "muted"),
        )
        for label, number in zip(labels, numbers, strict=True)
    ]


def _summary(groups: Sequence[Sequence[Row]], width: int) -> list[Line]:
    header = [Piece(name, "muted") for name in ("mode", "right", "wrong", "other", "commonest cause")]
    body = []
    for rows in groups:
        outcomes = Counter(row.outcome for row in rows)
        right, wrong = outcomes.pop("correct", 0), outcomes.pop("wrong", 0)
        causes = Counter(cause(row) for row in rows if row.outcome == "wrong")
        body.append(
            [
                piece(rows[0].mode or ""),
                Piece(f"{right:,} of {len(rows):,}", "right" if right else "plain"),
                Piece(f"{wrong:,}", "fault" if wrong else "plain"),
                Piece(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common()) or "0"),
                Piece("".join(f"{name} ({count:,})" for name, count in causes.most_common(1))),
            ]
        )
    return _by_model(groups, header, body, width)


def _most_telling(store: Store, rows: Sequence[Row]) -> list[Excerpt]:
    """The clearest failure of each common sort: located ones first, and each mode in turn."""
    sorts: dict[tuple[str | None, str, str], list[Row]] = defaultdict(list)
    for row in rows:
        if row.outcome not in ("correct", "unknown") or row.root_kind:
            sorts[row.mode, row.outcome, cause(row)].append(row)
    by_mode: dict[str | None, list[list[Row]]] = defaultdict(list)
    for alike in sorted(sorts.values(), key=lambda alike: (_rank(alike[0]), -len(alike))):
        by_mode[alike[0].mode].append(alike)
    in_turn = [alike for turn in zip_longest(*by_mode.values()) for alike in turn if alike]
    chosen = sorted(in_turn, key=lambda alike: _rank(alike[0]))[:_DRAWN]
    return [
        min((excerpt_of(Result.of(store.get(row.id))) for row in alike[:_CANDIDATES]), key=_obscurity)
        for alike in chosen
    ]


def _rank(row: Row) -> int:
    return 0 if row.root_kind else 1 if row.outcome == "wrong" else 2


def _obscurity(excerpt: Excerpt) -> tuple[bool, int, int]:
    """Clearest is one fault that alone explains the answer, drawn in few lines."""
    explains = bool(excerpt.root and excerpt.root.finding.mends_answer)
    return not explains, len(excerpt.findings), len(result_lines(excerpt, 80))


def _next_steps(run: str, rows: Sequence[Row], drawn: Sequence[Excerpt], width: int) -> list[Line]:
    example = drawn[0].id if drawn else short_id(rows[0].id)
    commands = [
        (f"cotscope show {example}", "one trace in full"),
        (f"cotscope browse --run {short_id(run)}", f"this run's {counted(len(rows), 'trace')}"),
    ]
    return table([[Piece(command), Piece(purpose, "muted")] for command, purpose in commands], width)
