"""Which answers a chart by digit draws. One that it leaves out must never make a model look better."""

from collections.abc import Sequence
from dataclasses import dataclass

from cotscope.report.charts import frames, subjects
from cotscope.report.names import Names, sentences, sized
from cotscope.report.sheet import Sheet
from cotscope.statistics.summary import Cell, pooled
from cotscope.wording import counted


@dataclass(frozen=True, slots=True)
class DigitPanels:
    every: dict[str, list[Cell]]
    drawn: dict[str, list[Cell]]
    """Those with a wrong digit to show, the least accurate first."""

    @classmethod
    def of(cls, cells: Sequence[Cell], names: Names) -> "DigitPanels":
        every = subjects.panels_of(cells, names)
        ranked = sorted(every.items(), key=lambda each: pooled(each[1]).accuracy.share)
        return cls(every, {title: same for title, same in ranked if has_errors(same)})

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
            "Made mistakes, but none that can be drawn here": [
                f"{title} ({rate.count:,} of {rate.total:,} right)"
                for title, rate in rates.items()
                if rate.share < 1
            ],
            f"Always right{reach}": [
                f"{title} ({counted(rate.total, 'answer')})"
                for title, rate in rates.items()
                if rate.share == 1
            ],
        }

    @property
    def undrawn_reading(self) -> str:
        return sentences(*(f"{why}: {', '.join(each)}." for why, each in self.undrawn.items() if each))

    def finish(self, sheet: Sheet) -> None:
        frames.axis_title(sheet, "Digit of the answer, counted from the left")
        frames.without_panels(sheet, self.undrawn)

    @property
    def method(self) -> str:
        """It accounts for every attempt."""
        cells, total = self.cells, pooled(self.cells)
        profiles = [found for cell in cells if (found := cell.measures.errors_from_left)]
        compared = sum(each.answers for each in profiles)
        unlike = sum(tally.places.unplaced for tally in total.tallies)
        answered = total.outcomes["correct"] + total.outcomes["wrong"]
        reasons = {
            "whose right answer is negative, a single digit or not a whole number": answered
            - compared
            - unlike,
            "too far from the right answer to line up with it": unlike,
            "with no answer to score": total.traces - answered,
        }
        left_out = "; ".join(f"{count:,} {why}" for why, count in reasons.items() if count)
        return sentences(
            f"Digits are compared in {compared:,} of {total.traces:,} attempts. Left out: {left_out}."
            * bool(left_out),
            "Digits that few answers are long enough to have are not drawn."
            * any(map(_has_rare_digits, cells)),
            "A mistake within repeated digits, such as 777, is shared among them."
            * any(tally.places.runs for tally in total.tallies),
        )


def sized_cells(cells: Sequence[Cell]) -> list[Cell]:
    """Without a size, nothing says that the answers are of one length."""
    return [cell for cell in cells if cell.size and cell.measures.accuracy.total]


def has_errors(cells: Sequence[Cell]) -> bool:
    return any(profile and any(profile.shares) for profile in (c.measures.errors_from_left for c in cells))


def _wrong_answers(cells: Sequence[Cell]) -> str:
    total = pooled(cells)
    drawn = pooled(cell for cell in cells if cell.measures.errors_from_left).tallies
    wrong = total.outcomes["wrong"]
    left_out = total.accuracy.total - sum(tally.places.lengths.total() for tally in drawn)
    hidden = wrong - sum(tally.places.wrong for tally in drawn)
    said = f"{wrong:,} of {counted(total.accuracy.total, 'answer')} wrong"
    return said + f"\n{left_out:,} left out ({hidden:,} wrong)" * bool(left_out)


def _has_rare_digits(cell: Cell) -> bool:
    whole, common = cell.measures.errors_by_position, cell.measures.errors_from_left
    return bool(whole and common and len(common.shares) < len(whole.shares))
