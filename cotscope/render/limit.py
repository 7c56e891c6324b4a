"""What a search for the 50% limit found."""

from cotscope.experiments.limit import Limit, Point
from cotscope.render.lines import Line, Piece, indent, paragraph, spaced, table
from cotscope.render.terminal import make_console, page_width, print_lines
from cotscope.statistics.intervals import percent


def print_limit(limit: Limit) -> None:
    console = make_console()
    print_lines(console, [*limit_lines(limit, page_width(console)), ()])


def limit_lines(limit: Limit, width: int) -> list[Line]:
    problems, arm = limit.problems, limit.arm
    defaults = problems.task.defaults
    options = [f"{name} {value}" for name, value in problems.options.items() if value != defaults[name]]
    effort = [f"effort {arm.effort}"] if arm.effort else []
    heading = " · ".join([problems.name, *options, f"{arm.mode} mode", *effort, arm.model])
    header = [Piece(name, "muted") for name in ("size", "right", "accuracy", "95% interval", "the rest")]
    return spaced(
        paragraph(heading, width, "strong"),
        indent(table([header, *map(_row, limit.points)], width - 2)),
        paragraph(_verdict(limit), width),
    )


def _row(point: Point) -> list[Piece]:
    rate = point.accuracy
    rest = (
        f"{count:,} {outcome}" for outcome, count in sorted(point.outcomes.items()) if outcome != "correct"
    )
    return [
        Piece(f"{point.size:>4}"),
        Piece(f"{rate.count:,} of {rate.total:,}"),
        Piece(percent(rate.share) if rate.total else "", "right" if point.holds else "fault"),
        Piece(rate.interval_text if rate.total else ""),
        Piece(", ".join(rest)),
    ]


def _verdict(limit: Limit) -> str:
    holds, fails, unit = limit.holds_at, limit.fails_at, limit.problems.task.size_unit
    if not limit.complete:
        return "The search stopped, because some requests failed."
    if limit.ceiling and not fails:
        held = f"Accuracy holds up to {holds.size:,} {unit}. " if holds else ""
        sentence = f"{held}At size {limit.ceiling.size:,} no attempt could be scored, so no limit was found."
    elif holds and fails:
        sentence = f"Accuracy falls through 50% between {holds.size:,} and {fails.size:,} {unit}."
        if holds.accuracy.interval[0] < 0.5 or fails.accuracy.interval[1] > 0.5:
            sentence += " An interval there includes 50%, so the limit is rough; a larger -n sharpens it."
    elif holds:
        sentence = f"Accuracy holds at 50% or more up to {holds.size:,} {unit}, where the search ends."
    else:
        sentence = f"Accuracy is under 50% even at size {limit.points[0].size:,}, where the search ends."
    if limit.ceiling and limit.ceiling.outcomes.get("truncated"):
        sentence += " Some replies were cut short, so a larger --max-tokens may move it."
    return sentence
