"""How often the right answer came back, by how much of a wrong reply the model was given."""

from collections.abc import Iterator, Sequence
from functools import partial

from cotscope.literal import literal
from cotscope.measurement import Measurement
from cotscope.report.charts import frames
from cotscope.report.charts.chart import INTERVALS, NO_MODE, Chart
from cotscope.report.charts.subjects import estimate, spanning
from cotscope.report.evidence import Evidence
from cotscope.report.names import Names, sentences
from cotscope.report.sheet import Sheet
from cotscope.result import Result
from cotscope.statistics.intervals import Rate
from cotscope.store.measurements import stored_measurements


def bisect_charts(evidence: Evidence) -> Iterator[Chart]:
    """The latest curve of each chosen trace."""
    store = evidence.store
    for trace_id in store.ids(evidence.chosen):
        if curves := [each for each in stored_measurements(store, trace_id) if each.curve]:
            yield bisect_chart(Result.of(store.get(trace_id)), curves[-1], evidence.names)


def bisect_chart(result: Result, measurement: Measurement, names: Names) -> Chart:
    curve = sorted(measurement.curve, key=lambda point: point.steps)
    points = [(each.steps, Rate.of(each.right, each.total)) for each in curve if each.total]
    who, tries = names.model(measurement.model) or "The model", [rate.total for _, rate in points]
    title = "No one step was shown to lose the right answer"
    if measurement.step:
        title = "One step decided it: from there on, the right answer stopped coming back"
    elif points and not any(rate.count for _, rate in points):
        title = f"Wherever it was restarted, {who} never reached the right answer"
    return Chart(
        "bisect",
        title,
        f"{who} was given the first few steps of a wrong reply, and left to finish it.",
        sentences(
            f"Shading is {INTERVALS}.",
            f"Each dot stands for {spanning(tries or [0], 'attempt')}.",
            literal(measurement.conclusion),
        ),
        partial(_draw, points),
        "; ".join(f"after {steps:,} steps, {rate.count:,} of {rate.total:,} right" for steps, rate in points)
        + ".",
        [{"trace": result.trace.id, "steps_given": steps, **estimate(rate)} for steps, rate in points],
        exhibit=result,
    )


def _draw(points: Sequence[tuple[int, Rate]], sheet: Sheet) -> None:
    (frame,) = frames.frames(sheet, ["Share of attempts that ended on the right answer"], 1, 140)
    frames.percent_grid(sheet, frame)
    last = max([1, *(steps for steps, _ in points)])

    def across(steps: int) -> float:
        return 0.03 + 0.94 * steps / last

    frames.x_ticks(sheet, frame, {across(tick): f"{tick:,}" for tick in frames.round_numbers(0, last, 10)})
    places = [frame.at(across(steps), rate.share) for steps, rate in points]
    if places:
        lows, highs = (
            [frame.at(across(steps), rate.interval[end]) for steps, rate in points] for end in (0, 1)
        )
        sheet.area([*lows, *highs[::-1]], NO_MODE, 0.1)
        sheet.line(places, NO_MODE, 1.5)
    for place in places:
        sheet.dot(place, NO_MODE)
    frames.axis_title(sheet, "Steps of the wrong reply that the model was given")
