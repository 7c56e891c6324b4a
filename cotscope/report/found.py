"""What was found, in sentences that are made from the data."""

from collections.abc import Iterator, Sequence

from cotscope.render.words import DEMO_CAVEAT, values_followed
from cotscope.report.charts.causes import cause_name, causes_of, commonest, found_among
from cotscope.report.charts.slips import fits_of, slip_name
from cotscope.report.charts.subjects import Arm
from cotscope.report.comparisons import condition_of, difference_text, side_name
from cotscope.report.evidence import Evidence
from cotscope.report.names import Names, capitalised, sized, task_title
from cotscope.statistics.intervals import Rate, percent
from cotscope.statistics.measures import Measures
from cotscope.statistics.paired import Comparison
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.wording import counted

_MOST_TASKS = 6
_MOST_SPELT_OUT = 3
_SIGNIFICANT = 0.05


def what_was_found(evidence: Evidence, pairs: Sequence[Comparison]) -> list[str]:
    summary, names = evidence.summary, evidence.names
    total = summary.total
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in total.outcomes.most_common())
    tasks = grouped((cell for cell in summary.cells if cell.measures.accuracy.total), lambda cell: cell.task)
    largest = sorted(tasks.values(), key=lambda cells: -pooled(cells).traces)[:_MOST_TASKS]
    several = len({cell.model for cell in summary.cells}) > 1
    return [
        *[DEMO_CAVEAT] * bool(evidence.counted.demo),
        f"{counted(total.traces, 'attempt')}: {outcomes}.",
        *(_accuracy(cells, names, several) for cells in largest),
        *_differences(pairs, names),
        *_causes(total),
        *_caveats(evidence),
    ]


def _accuracy(cells: Sequence[Cell], names: Names, several_models: bool) -> str:
    models, arms = {cell.model for cell in cells}, set(map(Arm.of, cells))

    def name(cell: Cell) -> str:
        parts = (names.model(cell.model) * several_models, Arm.of(cell).label * (len(arms) > 1))
        return ", ".join(filter(None, parts))

    groups = grouped(cells, lambda cell: (cell.model, Arm.of(cell))).values()
    rates = [(name(same[0]), pooled(same).accuracy) for same in groups]
    rates.sort(key=lambda each: (-each[1].share, -each[1].total))
    if len(rates) <= _MOST_SPELT_OUT:
        said = "; ".join(f"{_rate(rate)} right" + f" ({who})" * bool(who) for who, rate in rates)
    else:
        (high, most), *_, (low, least) = rates
        said = f"from {_rate(least)} right ({low}) to {_rate(most)} ({high})"
    return f"{task_title(cells[0].task)}: {said}." + (_by_size(cells) if len(models) == 1 else "")


def _by_size(cells: Sequence[Cell]) -> str:
    """The largest fall from the smallest size to the largest, where their intervals do not meet."""
    falls = []
    for arm, same in grouped((cell for cell in cells if cell.size), Arm.of).items():
        first, last = same[0], same[-1]
        before, after = first.measures.accuracy, last.measures.accuracy
        if before.interval[0] > after.interval[1]:
            start, end = (sized(cell.task, cell.size or 0) for cell in (first, last))
            said = f"fell from {percent(before.share)} at {start} to {percent(after.share)} at {end}."
            falls.append(
                (
                    before.share - after.share,
                    f" {capitalised(arm.label)}, it {said}" if arm.mode else f" It {said}",
                )
            )
    return max(falls)[1] if falls else ""


def _rate(rate: Rate) -> str:
    return f"{rate.count:,} of {rate.total:,}"


def _differences(pairs: Sequence[Comparison], names: Names) -> Iterator[str]:
    clear = [pair for pair in pairs if pair.p_value < _SIGNIFICANT]
    if pairs:
        said = (
            f"On the same problems, {len(clear):,} of {counted(len(pairs), 'comparison')} showed "
            f"a gap beyond chance (p < {_SIGNIFICANT}, unadjusted)"
        )
        if not clear:
            yield f"On the same problems, no comparison showed a gap beyond chance (p < {_SIGNIFICANT})."
            return
        pair = max(clear, key=lambda each: abs(each.difference))
        first, second = (side_name(pair.factor, side, names) for side in (pair.first, pair.second))
        yield (
            f"{said}. The largest is {second} against {first} "
            f"({condition_of(pair, pairs, names)}): {difference_text(pair.difference)} points "
            f"on {counted(pair.problems, 'problem')}."
        )


def _causes(total: Measures) -> Iterator[str]:
    causes = causes_of(total)
    if total.failures:
        kind = commonest(causes)
        leads = (
            f" The commonest is {cause_name(kind)}, with {causes[kind]:,}."
            if kind and causes[kind] > 1
            else ""
        )
        found = f"{located:,}" if (located := found_among(causes)) else "none"
        yield f"A cause was found for {found} of {counted(total.failures, 'failure')}.{leads}"
    for fit in fits_of(None, total)[:1]:
        if fit.beats_chance:
            yield (
                f"{capitalised(slip_name(fit.kind))} would give exactly {fit.rate.count:,} of the "
                f"{fit.rate.total:,} other wrong answers; chance would give "
                f"{fit.chance * fit.rate.total:,.1f}. That is a hypothesis."
            )
    if (values := total.values_intact).total:
        yield values_followed(values.total, values.count)


def _caveats(evidence: Evidence) -> Iterator[str]:
    total = evidence.summary.total
    if total.cut and total.accuracy_range:
        low, high = (percent(float(bound)) for bound in total.accuracy_range)
        yield f"A limit cut {counted(total.cut, 'attempt')}, so accuracy could be from {low} to {high}."
    if thought := total.thought_anyway:
        yield f"In {counted(thought, 'attempt')} the model thought although thinking was off."
    if worked := total.showed_working:
        yield f"In {counted(worked, 'direct attempt')} the model showed working all the same."
    if mixed := sorted({name for cell in evidence.summary.cells for name in cell.measures.mixed_settings}):
        yield f"Some rows pool attempts that differ in {', '.join(mixed)}."
