"""Where and how a summary's attempts went wrong, as lines for the terminal."""

from cotscope.literal import literal
from cotscope.render.lines import Line, Piece, hanging, indent, paragraph, piece, spaced, table
from cotscope.render.plots import bar, sparkline
from cotscope.render.tables import wrapping_table
from cotscope.statistics.intervals import percent
from cotscope.statistics.measures import Measures
from cotscope.statistics.summary import Cell, Summary
from cotscope.tasks.multiply import LENGTHS
from cotscope.wording import counted, short_model

_BAR = 20
_TOOLS = 8
_UNEXPLAINED = {"shape": "no mechanism"}
_SPARKLINE = 30


def size_text(cell: Cell) -> str:
    """As `--size` takes it, such as `3x2`."""
    return "" if cell.size is None else literal(cell.options.get(LENGTHS, str(cell.size)))


def curve_names(summary: Summary) -> list[str]:
    """For each curve of one task, the least that tells it from the others."""
    models = _model_names(summary)
    return [_joined(models[curve.model], curve.mode, curve.variant) for curve in summary.curves]


def _by_model_and_mode(summary: Summary) -> dict[str, Measures]:
    """Tasks are pooled. Models never are, since one's faults say nothing of another's."""
    models = _model_names(summary)
    return summary.by(lambda cell: _joined(models[cell.model], cell.mode))


def _model_names(summary: Summary) -> dict[str | None, str]:
    """Short where that tells them apart, and empty where there is only one."""
    short = {cell.model: short_model(cell.model) for cell in summary.cells}
    if len(short) == 1:
        return dict.fromkeys(short, "")
    return short if len(set(short.values())) == len(short) else {model: model or "" for model in short}


def _joined(*names: str | None) -> str:
    return " ".join(filter(None, names)) or "all"


def cause_lines(summary: Summary, width: int) -> list[Line]:
    """The root causes of wrong answers, a model and mode at a time."""
    blocks = []
    label_width = max((len(cause.label) for cause in summary.total.causes), default=0)
    for name, measures in _by_model_and_mode(summary).items():
        if not measures.causes:
            continue
        rows = [
            [
                piece(cause.label.ljust(label_width)),
                Piece(bar(cause.share, _BAR), "fault" if cause.kind else "muted"),
                Piece(f"{percent(cause.share):>4}"),
                Piece(f"{cause.traces:,}"),
                Piece(
                    f"{measures.without_steps:,} with no steps"
                    if measures.without_steps and not cause.kind
                    else "",
                    "muted",
                ),
            ]
            for cause in measures.causes
        ]
        loops = f" and {counted(measures.looped, 'loop')}" if measures.looped else ""
        title = f"{name}: {counted(measures.outcomes['wrong'], 'wrong answer')}{loops}"
        blocks.append([*paragraph(title, width, "strong"), *indent(table(rows, width - 2, flexible=(1,)))])
    return spaced(*blocks)


def explanation_lines(summary: Summary, width: int) -> list[Line]:
    """The hypotheses that fit, a model and mode at a time, beside what luck would give."""
    blocks = []
    for name, measures in _by_model_and_mode(summary).items():
        if not measures.explanations:
            continue
        counts = [(_UNEXPLAINED.get(each.kind, each.kind), each) for each in measures.explanations]
        if carries := measures.on_carry_columns:
            counts.append(("slip on a carry column", carries))
        rows = [[Piece(title, "muted") for title in ("what fits exactly", "answers", "share", "by chance")]]
        rows += (
            [
                piece(label),
                Piece(f"{each.traces:,} of {each.of:,}"),
                Piece(f"{percent(each.traces / each.of):>4}"),
                Piece("" if each.by_chance is None else f"{percent(each.by_chance / each.of):>4}", "muted"),
            ]
            for label, each in counts
        )
        blocks.append([*paragraph(name, width, "strong"), *indent(table(rows, width - 2, flexible=(0,)))])
    return spaced(*blocks, paragraph("These are hypotheses, not findings." if blocks else "", width, "muted"))


def value_lines(summary: Summary, width: int) -> list[Line]:
    """For each model, the share of followed values that arrived intact, by tool and by length."""
    blocks = []
    for model, measures in summary.by(lambda cell: cell.model).items():
        if not measures.values_intact.total:
            continue
        tools = [(f"into {tool or 'a reply'}", rate) for tool, rate in measures.values_by_tool.items()]
        lengths = [
            (f"{band[0]}–{band[-1]} characters", rate) for band, rate in measures.values_by_length.items()
        ]
        rows = [
            [piece(name), Piece(f"{rate.count:,}/{rate.total:,}"), Piece(f"{percent(rate.share):>4}")]
            for name, rate in (*tools[:_TOOLS], *lengths)
        ]
        more = f"--json has the {len(tools) - _TOOLS:,} other tools." if len(tools) > _TOOLS else ""
        blocks.append(
            [
                *paragraph(f"{model or 'all'}: {measures.values_intact}", width, "strong"),
                *indent([*table(rows, width - 2, flexible=(0,)), *paragraph(more, width - 2, "muted")]),
            ]
        )
    return spaced(*blocks)


def recovery_lines(summary: Summary, width: int) -> list[Line]:
    modes = _by_model_and_mode(summary)
    measures = {
        "Recovery: attempts with a fault that corrected every one": [
            each.recovery for each in modes.values()
        ],
        "Right answers with a wrong step left standing": [
            each.right_with_wrong_steps for each in modes.values()
        ],
    }
    blocks = []
    for title, rates in measures.items():
        rows = [
            [piece(name), Piece(str(rate))] for name, rate in zip(modes, rates, strict=True) if rate.total
        ]
        if rows:
            blocks.append([*paragraph(title, width, "strong"), *indent(wrapping_table(rows, width - 2))])
    return spaced(*blocks)


def position_lines(summary: Summary, width: int) -> list[Line]:
    rows = [[Piece(name, "muted") for name in ("", "size", "answers", "peak", "")]]
    unplaced = 0
    for name, curve in zip(curve_names(summary), summary.curves, strict=True):
        # Without a size, nothing says that the answers are of one length.
        for cell in (cell for cell in curve.cells if cell.size):
            profile = cell.measures.errors_by_position
            unplaced += profile.unplaced if profile else 0
            if profile and any(profile.shares):
                counts = (size_text(cell), str(profile.answers), percent(max(profile.shares)))
                rows.append(
                    [
                        piece(name),
                        *map(Piece, counts),
                        Piece(sparkline(profile.shares, _SPARKLINE), "fault"),
                    ]
                )
    if len(rows) == 1:
        return []
    caveat = f"Left out: {counted(unplaced, 'wrong answer')} too unlike the right one to align."
    return [*table(rows, width, flexible=(0,)), *paragraph(caveat if unplaced else "", width, "muted")]


def run_length_lines(summary: Summary, width: int) -> list[Line]:
    rows = [[Piece(name, "muted") for name in ("", "run", "failed", "", "")]]
    for name, curve in zip(curve_names(summary), summary.curves, strict=True):
        bands = curve.measures.errors_by_run_length
        if len(bands) > 1 and any(rate.count for rate in bands.values()):
            rows += (
                [
                    piece(name),
                    Piece(f"{band[0]}–{band[-1]}"),
                    Piece(f"{rate.count}/{rate.total}"),
                    Piece(f"{percent(rate.share):>4} ({rate.interval_text})"),
                    Piece(bar(rate.share, _BAR // 2), "fault"),
                ]
                for band, rate in bands.items()
            )
    return table(rows, width, flexible=(0,)) if len(rows) > 1 else []


def wrong_answer_lines(measures: Measures, width: int) -> list[Line]:
    """Those that were given more than once."""
    recurring = [wrong for wrong in measures.commonest_wrong_answers if wrong.traces > 1]
    heads = [f"{wrong.traces:,} times, on {counted(wrong.problems, 'problem')}" for wrong in recurring]
    margin = max(map(len, heads), default=0) + 2
    return [
        line
        for head, wrong in zip(heads, recurring, strict=True)
        for line in hanging(Piece(head.ljust(margin), "muted"), (piece(wrong.answer),), width)
    ]
