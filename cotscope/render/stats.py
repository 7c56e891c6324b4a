"""A summary of many traces, as lines for the terminal."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from cotscope.render.lines import (
    Line,
    Piece,
    indent,
    paragraph,
    piece,
    rule,
    shorten,
    spaced,
    table,
)
from cotscope.render.palette import Tone
from cotscope.render.plots import MARKERS, Axis, line_plot, whisker
from cotscope.render.stats_errors import (
    cause_lines,
    curve_names,
    explanation_lines,
    position_lines,
    recovery_lines,
    run_length_lines,
    size_text,
    value_lines,
    wrong_answer_lines,
)
from cotscope.render.tables import wrapping_table
from cotscope.statistics.intervals import percent
from cotscope.statistics.measures import LEAST_VOTES, Measures
from cotscope.statistics.paired import Comparison, compare
from cotscope.statistics.summary import Cell, Curve, Summary, grouped
from cotscope.tasks import PRESETS, TASKS
from cotscope.wording import counted, short_model

_ACCURACY = Axis("accuracy", limits=(0, 1), format=percent)
_LOG_SCALE_FROM = 8
_CLEAR_CURVES = 4
_WHISKER = 11
_FIELD = 24
_MANY_CUTS = Fraction(1, 20)
"""The width of a range of accuracy that is worth stating."""
_OTHERS = "other outcomes"
_SMALLEST_P = 0.0001


def stats_lines(summary: Summary, width: int) -> list[Line]:
    """Everything: each task in turn, then what holds across tasks."""
    tasks = grouped(summary.cells, lambda cell: cell.task).values()
    return spaced(
        headline(summary, width),
        *(task_lines(Summary(tuple(cells)), width) for cells in tasks),
        _section("Where corruption enters", cause_lines(summary, width), width),
        _section("Wrong answers with no faulty step", explanation_lines(summary, width), width),
        _section("Values that arrived intact", value_lines(summary, width), width),
        _section("Recovery, and right answers with wrong steps", recovery_lines(summary, width), width),
    )


def field_lines(summary: Summary, cells: Sequence[Cell], by: Sequence[str], width: int) -> list[Line]:
    """A table for each model, with a row for each mode and value of the fields."""
    groups = grouped(cells, lambda cell: " · ".join(filter(None, (cell.model, cell.options.get("server")))))
    by = [name for name in by if name not in ("model", "mode")] or by  # Those two are always shown.
    tables = (
        [*paragraph(title, width, "strong"), *_accuracy_table(group, width, by), *_caveats(group, width)]
        for title, group in groups.items()
    )
    return spaced(headline(summary, width), *tables)


def headline(summary: Summary, width: int) -> list[Line]:
    total = summary.total
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in total.outcomes.most_common())
    return [
        *paragraph(f"{counted(total.traces, 'trace')}: {outcomes}", width, "strong"),
        *paragraph(
            "Accuracy is over correct, wrong, unanswered and looping attempts, with a 95% Wilson interval "
            "that counts each problem once.",
            width,
            "muted",
        ),
    ]


def task_lines(summary: Summary, width: int) -> list[Line]:
    """For a summary of one task."""
    inner = width - 2
    parts = {
        "Paired differences": _paired_with_caveat(summary, inner),
        "Errors by digit position, with answers lined up at the units": position_lines(summary, inner),
        "Failures by the longest run of equal digits in the problem": run_length_lines(summary, inner),
        "Commonest wrong answers": wrong_answer_lines(summary.total, inner),
        f"Majority vote, on problems tried at least {LEAST_VOTES} times": _vote_lines(summary, inner),
        "Accuracy against tokens spent": _token_plot(summary, inner),
    }
    body = spaced(
        accuracy_lines(summary, width),
        accuracy_plot(summary, width),
        *([*paragraph(title, width, "strong"), *indent(lines)] for title, lines in parts.items() if lines),
    )
    return _section(summary.cells[0].task or "no task", body, width)


def accuracy_lines(summary: Summary, width: int) -> list[Line]:
    """A table for each model and choice of options, for a summary of one task."""
    groups = grouped(summary.cells, lambda cell: " · ".join(filter(None, (cell.model, cell.variant))))
    return spaced(
        *(
            [*paragraph(title, width, "strong"), *_accuracy_table(cells, width), *_caveats(cells, width)]
            for title, cells in groups.items()
        )
    )


def _accuracy_table(cells: Sequence[Cell], width: int, by: Sequence[str] = ()) -> list[Line]:
    repeats = any(cell.measures.accuracy.total != cell.measures.accuracy.problems for cell in cells)
    rows = [_accuracy_row(cell, by) for cell in cells]
    names = [name for name in rows[0] if any(row[name] for row in rows) and (repeats or name != "problems")]
    tones: dict[str, Tone] = {_OTHERS: "doubt"}
    body = ([piece(row[name], tones.get(name, "plain")) for name in names] for row in rows)
    return wrapping_table([[piece(name.strip(), "muted") for name in names], *body], width)


def _accuracy_row(cell: Cell, by: Sequence[str]) -> dict[str, str]:
    accuracy, tokens = cell.measures.accuracy, cell.measures.mean_tokens
    (low, high), values = accuracy.interval, cell.measures.values_intact
    return {
        "mode": cell.mode or "-",
        "size": "" if by else size_text(cell),
        # The space keeps a field apart from a column of the same name.
        **{f"{name} ": shorten(cell.options.get(name, "(none)"), _FIELD) for name in by if name != "mode"},
        "right": f"{accuracy.count}/{accuracy.total}",
        "problems": str(accuracy.problems),
        "accuracy": f"{percent(accuracy.share):>4} ({accuracy.interval_text})" if accuracy.total else "   -",
        "0%     100%": whisker(low, accuracy.share, high, _WHISKER) if accuracy.total else "",
        "tokens": "" if tokens is None else f"{tokens:,.0f}",
        "values intact": f"{values.count:,}/{values.total:,}" if by and values.total else "",
        _OTHERS: _other_outcomes(cell.measures),
    }


def _other_outcomes(measures: Measures) -> str:
    counts: dict[str, int] = dict([*measures.outcomes.items(), ("looped", measures.looped)])
    counts["truncated"] = counts.get("truncated", 0) - measures.looped
    others = sorted(
        ((name, count) for name, count in counts.items() if count and name not in ("correct", "wrong")),
        key=lambda item: -item[1],
    )
    return ", ".join(f"{count:,}\N{NO-BREAK SPACE}{outcome}" for outcome, count in others)


def _caveats(cells: Sequence[Cell], width: int) -> list[Line]:
    sentences = []
    for mode, measures in Summary(tuple(cells)).by(lambda cell: cell.mode).items():
        if thought := measures.thought_anyway:
            sentences.append(
                f"In {mode} mode the model thought although thinking was off, in {thought:,} of "
                f"{counted(measures.traces, 'trace')}."
            )
        if worked := measures.showed_working:
            sentences.append(
                f"In {mode} mode {worked:,} of {counted(measures.traces, 'trace')} showed working."
            )
    for cell in cells:
        least, most = cell.measures.accuracy_range or (Fraction(0), Fraction(0))
        if most - least >= _MANY_CUTS:
            row = " ".join(
                filter(None, (cell.mode, f"size {size_text(cell)}" * bool(cell.size), cell.variant))
            )
            sentences.append(
                f"{row or 'All'}: with {cell.measures.cut:,} cut by a limit, accuracy could lie from "
                f"{percent(float(least))} to {percent(float(most))}."
            )
    if mixed := sorted({name for cell in cells for name in cell.measures.mixed_settings}):
        sentences.append(f"Some rows pool attempts that differ in {', '.join(mixed)}. --run picks one run.")
    return paragraph("\n".join(sentences), width, "doubt")


def accuracy_plot(summary: Summary, width: int) -> list[Line]:
    """Accuracy by size, for a summary of one task. Empty unless there are several sizes."""
    lines = []
    for curves in _plottable(summary):
        series = {
            name: [(cell.size, cell.measures.accuracy.share) for cell in _scored(curve) if cell.size]
            for name, curve in curves.items()
        }
        sizes = {size for points in series.values() for size, _ in points}
        if len(sizes) > 1:
            log = max(sizes) >= _LOG_SCALE_FROM * min(sizes)
            lines.append(line_plot(series, width, Axis(size_unit(summary.cells[0].task), log), _ACCURACY))
    return spaced(*lines)


def size_unit(task: str | None) -> str:
    known = PRESETS[task][0] if task in PRESETS else TASKS.get(task or "")
    return known.size_unit if known else "size"


def _token_plot(summary: Summary, width: int) -> list[Line]:
    """One point a row of the table. Fewer than four are easier to read there."""
    plots = []
    for curves in _plottable(summary):
        series = {
            name: [(cell.measures.mean_tokens or 0, cell.measures.accuracy.share) for cell in _scored(curve)]
            for name, curve in curves.items()
        }
        if len({point for points in series.values() for point in points if point[0]}) > 3:
            tokens = Axis("mean output tokens", log=True, format="{:,.0f}".format)
            plots.append(line_plot(series, width, tokens, _ACCURACY, height=5, join=False))
    return spaced(*plots)


def _plottable(summary: Summary) -> Iterable[dict[str, Curve]]:
    """The named curves, a model at a time where there are many."""
    named = list(zip(curve_names(summary), summary.curves, strict=True))
    for group in grouped(named, lambda pair: len(named) > _CLEAR_CURVES and pair[1].model).values():
        for start in range(0, len(group), len(MARKERS)):
            yield dict(group[start : start + len(MARKERS)])


def _scored(curve: Curve) -> list[Cell]:
    return [cell for cell in curve.cells if cell.measures.accuracy.total]


def comparison_sections(comparisons: Sequence[Comparison], width: int) -> list[Line]:
    groups = grouped(comparisons, lambda comparison: (comparison.task or "no task", comparison.size))
    return spaced(
        *(
            _section(
                f"{task}, size {size}" if size else f"{task}, all sizes", paired_lines(group, width), width
            )
            for (task, size), group in sorted(groups.items(), key=lambda item: (item[0][0], item[0][1] or 0))
        )
    )


def paired_lines(comparisons: Sequence[Comparison], width: int) -> list[Line]:
    if not comparisons:
        return []
    held = [set(comparison.held) for comparison in comparisons]
    varying = {comparison.factor for comparison in comparisons} | {
        name for name, values in grouped(set.union(*held), lambda pair: pair[0]).items() if len(values) > 1
    }
    rows = [[Piece(name, "muted") for name in ("", "problems", "accuracy", "better", "worse", "exact p")]]
    rows += map(_comparison_row, comparisons)
    header, *lines = table(rows, width, flexible=(0,))
    titles = (_held_text(comparison, varying) for comparison in comparisons)
    shown = [header]
    for title, group in grouped(zip(titles, lines, strict=True), lambda pair: pair[0]).items():
        shown += [*paragraph(title, width, "muted"), *(line for _, line in group)]
    return shown


def _paired_with_caveat(summary: Summary, width: int) -> list[Line]:
    lines, unscored = (
        paired_lines(compare(summary), width),
        summary.total.traces - summary.total.accuracy.total,
    )
    caveat = (
        f"{counted(unscored, 'attempt')} could not be scored. A pair counts only the problems scored on "
        "both sides, which may be the easier ones."
    )
    return lines + paragraph(caveat if lines and unscored else "", width, "muted")


def _comparison_row(comparison: Comparison) -> list[Piece]:
    sides = (_value(comparison.factor, side) for side in (comparison.first, comparison.second))
    return [
        piece(" → ".join(sides)),
        Piece(str(comparison.problems)),
        Piece(f"{percent(comparison.first_accuracy)} → {percent(comparison.second_accuracy)}"),
        Piece(str(comparison.second_better)),
        Piece(str(comparison.first_better)),
        Piece(p_text(comparison.p_value)),
    ]


def p_text(p: float) -> str:
    return f"<{_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.2g}"


def _held_text(comparison: Comparison, varying: set[str]) -> str:
    shown = [(name, value) for name, value in comparison.held if name in varying]
    held = ", ".join(f"{name} {_value(name, value)}" for name, value in shown)
    return f"by {comparison.factor}, with {held}" if held else ""


def _value(factor: str, value: str | None) -> str:
    return (short_model(value) if factor == "model" else value) or "unset"


def _vote_lines(summary: Summary, width: int) -> list[Line]:
    rows = [
        [piece(name), Piece(percent(vote.single.share)), Piece(str(vote.majority))]
        for name, curve in zip(curve_names(summary), summary.curves, strict=True)
        if (vote := curve.measures.vote)
    ]
    header = [Piece(name, "muted") for name in ("", "one try", "by vote")]
    return table([header, *rows], width, flexible=(0,)) if rows else []


def _section(title: str, lines: list[Line], width: int) -> list[Line]:
    return [rule(width, title), *lines] if lines else []
