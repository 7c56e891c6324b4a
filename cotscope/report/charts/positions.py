"""Which digits of the answer are wrong, at one size."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from cotscope.report.charts import frames, subjects
from cotscope.report.charts.chart import Chart, mode_colours
from cotscope.report.evidence import Evidence
from cotscope.report.names import Names, ordinal, sentences, size_unit, sized
from cotscope.report.sheet import LABEL, Sheet
from cotscope.report.style import INK, MUTED, VERMILION
from cotscope.statistics.intervals import percent
from cotscope.statistics.places import Profile
from cotscope.statistics.summary import Cell, grouped, pooled
from cotscope.wording import counted

DIGIT_AXIS = "Digit of the answer, counted from the left"

_FEWEST_ANSWERS, _FEWEST_ERRORS = 3, 10
_THIRDS = ("first", "middle", "last")


def positions_charts(evidence: Evidence) -> Iterator[Chart]:
    """Those that count the most wrong answers come first."""
    groups = [_best_size(cells) for cells in subjects.comparable(with_digits(evidence.summary.cells))]
    for cells in sorted(filter(has_errors, groups), key=lambda cells: -pooled(cells).outcomes["wrong"]):
        yield _chart(cells, evidence.names)


def with_digits(cells: Sequence[Cell]) -> list[Cell]:
    """Without a size, nothing says that the answers are of one length."""
    return [cell for cell in cells if cell.size and cell.measures.errors_from_left]


def has_errors(cells: Sequence[Cell]) -> bool:
    return any(profile and any(profile.shares) for profile in (c.measures.errors_from_left for c in cells))


def method(cells: Sequence[Cell]) -> str:
    places = [tally.places for tally in pooled(cells).tallies]
    unplaced = sum(each.unplaced for each in places)
    return sentences(
        "Digits that few answers are long enough to have are left out." * any(map(_has_rare_digits, cells)),
        "A mistake within repeated digits, such as 777, is shared among them."
        * any(each.runs for each in places),
        (
            f"Left out: {counted(unplaced, 'wrong answer')} too unlike the right one to compare, "
            "so errors are understated."
        )
        * bool(unplaced),
    )


def where_errors_lie(profiles: Sequence[Profile], who: str) -> str:
    """One digit or one third of the answer, where it clearly stands out."""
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
    whose = "Mistakes" if who.endswith(" models") else f"{who}'s mistakes"
    if digits[worst] >= max(_FEWEST_ERRORS, 0.6 * sum(digits.values())):
        return f"{whose} fall mostly on the answer's {ordinal(worst)} digit"
    if most < _FEWEST_ERRORS and not all(map(_are_alike, profiles)):
        return f"{whose}, digit by digit, in answers of many lengths"
    if most < _FEWEST_ERRORS:
        if sorted([0, *digits.values()])[-2] < digits[worst]:
            return (
                f"{whose} peak at the answer's {ordinal(worst)} digit, but with so few that could be chance"
            )
        return f"{whose} are too few to show which digits go wrong most"
    if most >= 1.5 * second:
        return f"{whose} are commonest in the answer's {_THIRDS[thirds.index(most)]} digits"
    if second >= 1.5 * least:
        return f"{whose} are rarest in the answer's {_THIRDS[thirds.index(least)]} digits"
    return f"{whose} are spread over the whole answer"


def _has_rare_digits(cell: Cell) -> bool:
    whole, common = cell.measures.errors_by_position, cell.measures.errors_from_left
    return bool(whole and common and len(common.shares) < len(whole.shares))


def _are_alike(profile: Profile) -> bool:
    """In length, give or take a digit. Otherwise one answer's middle is another's end."""
    return 4 * profile.reach[-2:][0] >= 3 * profile.answers


def _best_size(cells: Sequence[Cell]) -> list[Cell]:
    """The size with errors at which most panels have enough answers; of those, the largest."""

    def merit(same: list[Cell]) -> tuple[bool, int, int, int]:
        enough = sum(cell.measures.accuracy.total >= _FEWEST_ANSWERS for cell in same)
        return has_errors(same), enough, len(same), same[0].size or 0

    return max(grouped(cells, lambda cell: cell.size).values(), key=merit)


def _chart(cells: Sequence[Cell], names: Names) -> Chart:
    panels = subjects.panels_of(cells, names)
    profiles = {title: found for title, same in panels.items() if (found := pooled(same).errors_from_left)}
    longest = max(len(profile.shares) for profile in profiles.values())
    shares = {title: dict(enumerate(profile.shares, 1)) for title, profile in profiles.items()}
    shown = [cell for same in panels.values() for cell in same]
    colours = mode_colours(cell.mode for cell in cells) | {None: VERMILION}

    def draw(sheet: Sheet) -> None:
        peak = max(max(profile.shares) for profile in profiles.values())
        top = next(top for top in (0.1, 0.2, 0.5, 1) if top >= peak * 1.1 or top == 1)
        stacked = longest > 20 and len(shares) <= 4
        columns = 1 if stacked else frames.columns_for(sheet, len(shares), 105)
        height = 160 if len(shares) == 1 else 85 if len(shares) <= 4 and not stacked else 54
        counts = [counted(profile.answers, "answer") for profile in profiles.values()] * (len(shares) > 1)
        sheet.skip(8 * (len(shares) == 1))
        made = frames.frames(sheet, list(shares), columns, height, details=counts)
        for frame, title in zip(made, shares, strict=True):
            frames.percent_grid(sheet, frame, top)
            _draw_bars(sheet, frame, shares[title], top, longest, colours[panels[title][0].mode])
            if pooled(panels[title]).accuracy.share == 1:
                frames.remark(sheet, frame, "always right")
        frames.axis_title(sheet, DIGIT_AXIS)

    total = sum(profile.answers for profile in profiles.values())
    answers = "answers" if len(profiles) > 1 else counted(total, "answer")
    subtitle = subjects.described(f"share of {answers} in which each digit is wrong", shown, size=True)
    wrong = f"{pooled(shown).outcomes['wrong']:,} of these answers were wrong." * (len(profiles) == 1)
    note = sentences(wrong, method(shown), subjects.caveats(shown, cells))
    rows = [
        subjects.identity(panels[title][0])
        | {
            "size": cells[0].size,
            "digit": digit,
            "share": round(share, 6),
            "answers": profiles[title].reach[digit - 1],
        }
        for title, digits in shares.items()
        for digit, share in digits.items()
    ]
    reading = "; ".join(_peak(title, digits) for title, digits in shares.items()) + "."
    title = where_errors_lie(list(profiles.values()), subjects.who(shown, names))
    if len(profiles) == 1 and size_unit(cells[0].task):
        title = f"On problems of {sized(cells[0].task, cells[0].size or 0)}, {title}"
    return Chart("positions", title, subtitle, note, draw, reading, rows, shown)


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
            sheet.text(x + step / 2, y - 7, percent(share), LABEL, INK if share else MUTED, align="center")
    digit_ticks(sheet, frame, longest)


def digit_ticks(sheet: Sheet, frame: frames.Frame, longest: int) -> None:
    room = int(frame.width / (20 if longest < 10 else 26 if longest <= 20 else 50))
    ticks = (
        range(1, longest + 1) if longest <= room else {1, *frames.round_numbers(1, longest, max(room - 1, 2))}
    )
    frames.x_ticks(sheet, frame, {(digit - 0.5) / longest: ordinal(digit) for digit in ticks})


def _peak(title: str, shares: Mapping[int, float]) -> str:
    digit = max(shares, key=shares.__getitem__)
    found = f"most often digit {digit} ({percent(shares[digit])})" if shares[digit] else "no wrong digit"
    return f"{title}: {found}" if title else found.capitalize()
