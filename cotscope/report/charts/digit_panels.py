"""Which answers a chart by digit draws. One that it leaves out must never make a model look better."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cotscope.report.charts import frames, subjects
from cotscope.report.names import Names, sentences, sized
from cotscope.report.sheet import Sheet
from cotscope.statistics.places import Profile
from cotscope.statistics.summary import Cell, pooled
from cotscope.wording import counted

FEWEST_FOR_A_DIGIT = 5


@dataclass(frozen=True, slots=True)
class DigitPanels:
    every: dict[str, list[Cell]]
    drawn: dict[str, list[Cell]]
    """Those with a wrong digit to show among enough answers, the least accurate first."""

    @classmethod
    def of(cls, cells: Sequence[Cell], names: Names) -> "DigitPanels":
        every = subjects.panels_of(cells, names)
        ranked = sorted(every.items(), key=lambda each: pooled(each[1]).accuracy.share)
        return cls(every, {title: same for title, same in ranked if can_be_drawn(same)})

    @property
    def cells(self) -> list[Cell]:
        return [cell for same in self.every.values() for cell in same]

    @property
    def details(self) -> list[str]:
        return [*map(_wrong_answers, self.drawn.values())]

    @property
    def undrawn(self) -> dict[str, list[str]]:
        rates = {
            title: pooled(same).accuracy for title, same in self.every.items() if title not in self.drawn
        }
        # They may have been given only the easy problems.
        sizes = [cell.size or 0 for title in rates if rates[title].share == 1 for cell in self.every[title]]
        largest = sized(self.cells[0].task, max(sizes, default=0))
        reach = f", on problems of up to {largest}" * (len({cell.size for cell in self.cells}) > 1)
        return {
            "Too few answers could be compared by digit": [
                subjects.score(title, rate) for title, rate in rates.items() if rate.share < 1
            ],
            f"No wrong answers{reach}": [
                f"{title} ({counted(rate.total, 'answer')})"
                for title, rate in rates.items()
                if rate.share == 1
            ],
        }

    @property
    def undrawn_reading(self) -> str:
        return sentences(*(f"{why}: {', '.join(each)}." for why, each in self.undrawn.items() if each))

    def finish(self, sheet: Sheet) -> None:
        frames.axis_title(sheet, "Digit, counted from the left of each answer")
        frames.without_panels(sheet, self.undrawn)

    @property
    def method(self) -> str:
        """It accounts for every attempt of the panels that are drawn."""
        cells = [cell for same in self.drawn.values() for cell in same]
        total = pooled(cells)
        compared = sum(found.answers for cell in cells if (found := cell.measures.errors_from_left))
        unlike = sum(tally.places.unplaced for tally in total.tallies)
        answered = total.outcomes["correct"] + total.outcomes["wrong"]
        reasons = {
            "whose right answer is negative, a single digit or not a whole number": answered
            - compared
            - unlike,
            "too far from the right answer to line up with it": unlike,
            "at sizes with too few answers": compared - answers_drawn(cells),
            "with no answer to score": total.traces - answered,
        }
        left_out = "; ".join(f"{counted(count, 'attempt')} {why}" for why, count in reasons.items() if count)
        return sentences(
            f"Left out: {left_out}." * bool(left_out),
            "Digits that few answers have are not drawn." * any(map(_has_rare_digits, cells)),
            "A mistake within repeated digits, such as 777, is shared among them."
            * any(tally.places.runs for tally in total.tallies),
        )


def sized_cells(cells: Sequence[Cell]) -> list[Cell]:
    """Without a size, nothing says that the answers are of one length."""
    return [cell for cell in cells if cell.size and cell.measures.accuracy.total]


def profile_of(cell: Cell) -> Profile | None:
    """Of the digits that enough answers have."""
    found = cell.measures.errors_from_left
    kept = sum(answers >= FEWEST_FOR_A_DIGIT for answers in found.reach) if found else 0
    return replace(found, shares=found.shares[:kept], reach=found.reach[:kept]) if found and kept else None


def answers_drawn(cells: Sequence[Cell]) -> int:
    return sum(each.answers for each in map(profile_of, cells) if each)


def can_be_drawn(cells: Sequence[Cell]) -> bool:
    has_errors = any(each and any(each.shares) for each in map(profile_of, cells))
    return has_errors and answers_drawn(cells) >= subjects.FEWEST_FOR_A_RATE


def _wrong_answers(cells: Sequence[Cell]) -> str:
    total, drawn = pooled(cells), answers_drawn(cells)
    said = f"{total.outcomes['wrong']:,} of {counted(total.accuracy.total, 'answer')} wrong"
    return said + f"\ndigits compared in {drawn:,}" * (drawn < total.accuracy.total)


def _has_rare_digits(cell: Cell) -> bool:
    whole, common = cell.measures.errors_by_position, profile_of(cell)
    return bool(whole and common and len(common.shares) < len(whole.shares))
