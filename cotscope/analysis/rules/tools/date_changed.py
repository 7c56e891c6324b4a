from collections.abc import Iterator
from datetime import date, timedelta

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.passings import Passing, passings
from cotscope.analysis.claims.tools.resemblance import may_move
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import misquoted
from cotscope.analysis.rules.tools.examples import one_call

_SENT = {"date": "2026-12-18"}
_WEEK, _MONTH, _DECADE = 7, 31, 3660


@rule(
    "date-changed",
    kind="miscopy",
    faulty=one_call("What is the fare on 15 December 2026?", "fare", _SENT, "420", "It is $420."),
    innocent=one_call("What is the fare three days after 15 December 2026?", "fare", _SENT, "420", "$420."),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A date stands with a digit changed where a given one would, and no words ask for another."""
    return misquoted(facts, "date", _may_be_chosen)


def _may_be_chosen(facts: Facts, passing: Passing, original: Mention) -> bool:
    try:
        ours, theirs = date.fromisoformat(passing.mention.key), date.fromisoformat(original.key)
    except ValueError:
        return False
    supply, days = passings(facts).supply, abs((ours - theirs).days)
    if ours.year != theirs.year:
        return days < _DECADE and may_move(facts, passing, cues.YEARS)
    is_monthly = ours.day == theirs.day and days <= _MONTH and supply.says("month")
    if is_monthly or may_move(facts, passing, cues.MONTHS) or supply.says(f"{days} day"):
        return True
    # The next day may be another time zone's, and an agent that has tried one day may try others.
    reach = _WEEK if passings(facts).was_sent(passing, original) or may_move(facts, passing, cues.DAYS) else 1
    starts = [ours + timedelta(step) for step in range(-reach, reach + 1) if 1 < ours.year < 9999]
    return any(supply.find(f"{each:%Y%m%d}") or any(map(supply.says, _yearless(each))) for each in starts)


def _yearless(day: date) -> list[str]:
    forms = ["{0:%B} {1}", "{0:%b} {1}", "{1} {0:%b}", "{2}/{1}", " {1}st", " {1}nd", " {1}rd", " {1}th"]
    return [form.format(day, day.day, day.month) for form in forms]
