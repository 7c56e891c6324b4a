from collections.abc import Iterator

from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.passings import Passing
from cotscope.analysis.claims.tools.records import is_amount
from cotscope.analysis.claims.tools.resemblance import TELLING, is_another_form, is_derived, neighbours
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import misquoted
from cotscope.analysis.rules.tools.examples import one_call
from cotscope.analysis.text.numbers import magnitude, significant

_BALANCE = '{"balance": 1048213.77}'
_NEIGHBOURING = 2


@rule(
    "number-changed",
    kind="miscopy",
    faulty=one_call("What is my balance?", "lookup", {}, _BALANCE, "Your balance is $1,048,231.77."),
    innocent=one_call("And if I pay 200?", "lookup", {}, _BALANCE, "That leaves $1,048,013.77."),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A number that was given went into a call or a reply with a digit changed, and no sum explains it."""
    return misquoted(facts, "number", _may_be_worked_out)


def _may_be_worked_out(facts: Facts, passing: Passing, original: Mention) -> bool:
    copy, due = passing.mention, original.value or 0
    if is_another_form(original, copy) or (passing.call is None and facts.grade.key.is_met(copy.value)):
        return True
    gap = magnitude((copy.value or 0) - due)
    if gap.denominator == 1 and gap <= _NEIGHBOURING and not is_amount(facts, original):
        return True
    is_short = len(significant(original.key)) <= TELLING
    return is_derived(facts, passing, [due, *(neighbours(facts, passing) if is_short else ())])
