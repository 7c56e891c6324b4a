"""Which digits of the answer are wrong, at one size."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from cotscope.report.charts import frames, subjects
from cotscope.report.charts.chart import Chart, mode_colours
from cotscope.report.charts.digit_panels import DigitPanels, can_be_drawn, profile_of, sized_cells
from cotscope.report.evidence import Evidence
from cotscope.report.lettering import measure
from cotscope.report.names import Names, ordinal, sentences, size_unit
from cotscope.report.sheet import LABEL, SMALL, Sheet
from cotscope.report.style import GROUND, INK, MUTED, VERMILION
from cotscope.statistics.intervals import percent
from cotscope.statistics.places import Profile
from cotscope.statistics.summary import Cell, grouped, pooled

_FEWEST_ERRORS = 10
_THIRDS = ("first", "middle", "last")


def positions_charts(evidence: Evidence) -> Iterator[Chart]:
    """Those that count the most wrong answers come first."""
    groups = [_best_size(cells) for cells in subjects.comparable(sized_cells(evidence.summary.cells))]
    for cells in sorted(groups, key=lambda cells: -pooled(cells).outcomes["wrong"]):
        if (panels := DigitPanels.of(cells, evidence.names)).drawn:
            yield _chart(panels, cells, evidence.names.among(cell.model for cell in panels.cells))


def title_of(panels: DigitPanels, names: Names) -> str:
    """Each model is judged alone. Pooled, the one with the most mistakes would speak for all."""
    drawn = [cell for same in panels.drawn.values() for cell in same]
    ranked = sorted(
        grouped(drawn, lambda cell: cell.model).values(), key=lambda own: -pooled(own).outcomes["wrong"]
    )
    who, profiles = subjects.who(drawn, names), [[*filter(None, map(profile_of, own))] for own in ranked]
    places = [*map(where_errors_lie, profiles)]
    peaks = Counter(filter(None, map(_worst_digit, profiles)))
    if len(places) > 1 and places[0] and len(set(places)) == 1:
        return f"For all {who}, mistakes {places[0]}"
    for digit, count in peaks.most_common(1):
        if 2 * count > len(ranked) > 1:
            whom = f"{subjects.some_of(count, len(ranked))} {who}"
            return f"For {whom}, the answer's {ordinal(digit)} digit was wrong most often"
    if places[0]:
        return f"{subjects.who(ranked[0], names)}'s mistakes {places[0]}"
    return f"Which digits of the answer {who} got wrong"


def _worst_digit(profiles: Sequence[Profile]) -> int | None:
    """None in a tie, and across sizes or modes, where no one bar is the highest."""
    shares = profiles[0].shares
    return shares.index(max(shares)) + 1 if len(profiles) == shares.count(max(shares)) == 1 else None


def where_errors_lie(profiles: Sequence[Profile]) -> str:
    """One digit or one third of the answer, where it clearly stands out. Nothing if lengths vary."""
    digits, thirds = defaultdict[int, float](float), [0.0, 0.0, 0.0]
    for profile in profiles:
        length = len(profile.shares)
        for digit, (share, answers) in enumerate(zip(profile.shares, profile.reach, strict=True), 1):
            digits[digit] += answers * share
        edge = round(length / 3)
        parts = profile.shares[:edge], profile.shares[edge : length - edge], profile.shares[length - edge :]
        for third, part in enumerate(parts if all(parts) and _are_alike(profile) else ()):
            thirds[third] += profile.answers * fmean(part)
    worst, (least, second, most) = max(digits, key=digits.__getitem__), sorted(thirds)
    if digits[worst] >= max(_FEWEST_ERRORS, 0.6 * sum(digits.values())):
        return f"fall mostly on the answer's {ordinal(worst)} digit"
    if most < _FEWEST_ERRORS and not all(map(_are_alike, profiles)):
        return ""
    if most < _FEWEST_ERRORS:
        if sorted([0, *digits.values()])[-2] < digits[worst]:
            return f"peak at the answer's {ordinal(worst)} digit, but that could be chance"
        return "are too few to show which digits go wrong most"
    if most >= 1.5 * second:
        return f"are commonest in the answer's {_THIRDS[thirds.index(most)]} digits"
    if second >= 1.5 * least:
        return f"are rarest in the answer's {_THIRDS[thirds.index(least)]} digits"
    return "are spread over the whole answer"


def _are_alike(profile: Profile) -> bool:
    """In length, give or take a digit. Otherwise one answer's middle is another's end."""
    return 4 * profile.reach[-2:][0] >= 3 * profile.answers


def _best_size(cells: Sequence[Cell]) -> list[Cell]:
    """The size at which most panels can be drawn; of those, the largest."""

    def merit(same: list[Cell]) -> tuple[int, int]:
        return sum(can_be_drawn([cell]) for cell in same), same[0].size or 0

    return max(grouped(cells, lambda cell: cell.size).values(), key=merit)


def _chart(panels: DigitPanels, cells: Sequence[Cell], names: Names) -> Chart:
    every = {title: found for title, same in panels.every.items() if (found := pooled(same).errors_from_left)}
    shares = {
        title: dict(enumerate(found.shares, 1))
        for title, same in panels.drawn.items()
        if (found := profile_of(same[0]))
    }
    longest, shown = max(map(len, shares.values())), panels.cells
    colours = mode_colours(cell.mode for cell in cells) | {None: VERMILION}

    def draw(sheet: Sheet) -> None:
        peak = max(max(digits.values()) for digits in shares.values())
        top = next(top for top in (0.1, 0.2, 0.5, 1) if top >= peak * 1.1 or top == 1)
        stacked = longest > 20 and len(shares) <= 4
        columns = 1 if stacked else frames.columns_for(sheet, len(shares), 105)
        height = 160 if len(shares) == 1 else 85 if len(shares) <= 4 and not stacked else 54
        # A label over a full bar needs a line of its own.
        details = [each + "\n" * (peak > 0.85 * top and longest < 16) for each in panels.details]
        made = frames.frames(sheet, list(shares), columns, height, details=details)
        for frame, title in zip(made, shares, strict=True):
            frames.percent_grid(sheet, frame, top)
            _draw_bars(sheet, frame, shares[title], top, longest, colours[panels.drawn[title][0].mode])
        panels.finish(sheet)

    note = sentences(panels.method, subjects.caveats(shown, cells))
    rows = [
        subjects.identity(panels.every[title][0])
        | {"size": cells[0].size, "digit": digit, "share": round(share, 6), "answers": answers}
        for title, profile in every.items()
        for digit, (share, answers) in enumerate(zip(profile.shares, profile.reach, strict=True), 1)
    ]
    reading = "; ".join(_peak(title, digits) for title, digits in shares.items()) + "."
    title = title_of(panels, names)
    if len(panels.every) == 1 and size_unit(cells[0].task) and not title.startswith("Which"):
        title = f"On problems of {subjects.size_of(shown)}, {title}"
    subtitle = subjects.described("share of answers in which each digit is wrong", shown, size=True)
    return Chart(
        "positions", title, subtitle, note, draw, sentences(reading, panels.undrawn_reading), rows, shown
    )


def _draw_bars(
    sheet: Sheet, frame: frames.Frame, shares: Mapping[int, float], top: float, longest: int, colour: str
) -> None:
    step = frame.width / longest
    gap = step * 0.2 if step > 3 else 0
    for digit, share in shares.items():
        x, y = frame.at((digit - 1) / longest, share / top)
        if share:
            sheet.box((x + gap / 2, y), step - gap, frame.bottom - y, colour, 0.85)
        if step > 30:
            # A gridline would strike it through.
            width = measure(percent(share), LABEL) + 4
            sheet.box((x + (step - width) / 2, y - 12), width, 10, GROUND)
            sheet.text(x + step / 2, y - 7, percent(share), LABEL, INK if share else MUTED, align="center")
        elif step > 7 and not share:
            sheet.text(x + step / 2, y - 6, "0", SMALL, MUTED, align="center")
    for digit in range(len(shares), longest) if step > 7 else ():
        blank = "too few" if step > measure("too few", SMALL) + 4 else "–"
        sheet.text(frame.left + (digit + 0.5) * step, frame.bottom - 6, blank, SMALL, MUTED, align="center")
    digit_ticks(sheet, frame, longest)


def digit_ticks(sheet: Sheet, frame: frames.Frame, longest: int) -> None:
    """Short answers have every digit named, by a bare number if need be."""
    is_roomy = frame.width / longest >= (20 if longest < 10 else 26)
    if is_roomy or frame.width / longest >= (10 if longest < 10 else 15):
        labels = {digit: ordinal(digit) if is_roomy else str(digit) for digit in range(1, longest + 1)}
    else:
        most = max(int(frame.width / (26 if longest <= 20 else 50)) - 1, 2)
        labels = {digit: ordinal(digit) for digit in (1, *frames.round_numbers(1, longest, most))}
    frames.x_ticks(sheet, frame, {(digit - 0.5) / longest: label for digit, label in labels.items()})


def _peak(title: str, shares: Mapping[int, float]) -> str:
    digit = max(shares, key=shares.__getitem__)
    found = f"most often digit {digit} ({percent(shares[digit])})"
    return f"{title}: {found}" if title else found.capitalize()
