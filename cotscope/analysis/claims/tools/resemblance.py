"""Evidence that a value is meant as a copy of another, and the innocent ways in which it can resemble one."""

import re
from collections.abc import Iterable
from fractions import Fraction

from rapidfuzz.distance import OSA

from cotscope.analysis.claims.tools import cues, records
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.passings import Passing, passings
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.text import numbers
from cotscope.analysis.text.spellings import NUMBER_WORDS
from cotscope.exact import Exact, simplest, to_text

TELLING = 7
"""Two numbers of this many digits are not a digit apart by chance. For a swap or a loss, one fewer does."""

_SHORTEST = 4
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_MOST_NEIGHBOURS = 40
_MOST_MULTIPLE = 9
_IN_WORDS = {str(value): word for word, value in NUMBER_WORDS.items() if value > 2} | {
    "100": "hundred",
    "1000": "thousand",
}


def quotes(facts: Facts, passing: Passing, original: Mention) -> bool:
    """Whether a number or a date stands for the original, whatever its own digits are."""
    copy, is_date = passing.mention, original.form == "date"
    size = min(len(numbers.significant(original.key)), len(numbers.significant(copy.key)) + 1)
    if not is_date and (
        size < _SHORTEST or _YEAR.fullmatch(original.key) or records.is_label(facts, original)
    ):
        return False
    if passing.is_free or not (passing.call or _is_stated(facts, passing)):
        return False
    if passing.argument and (is_bound(facts, passing, original) or _is_update(facts, passing, original)):
        return False
    is_moved = len(copy.key) != len(original.key) or (
        copy.key != original.key and sorted(copy.key) == sorted(original.key)
    )
    is_long = not is_date and size >= TELLING - is_moved
    if passings(facts).stands_beside(passing, original, reach=None if is_long else 100):
        return False
    return is_long or _is_left_behind(facts, passing, original) or is_tied(facts, passing, original)


def is_bound(facts: Facts, passing: Passing, original: Mention) -> bool:
    """One end of a range: it follows `<` or `>`, or a fellow lies as near on the original's other side."""
    if re.search(r"\s[<>]=? ?['\"]?\Z", records.before(facts, passing.mention.span, 6)):
        return True
    centre, ours = _on_a_line(original), _on_a_line(passing.mention)
    if centre is None or ours is None or ours == centre:
        return False
    fellows = (each for each in passings(facts).by_place[passing.place][:_MOST_NEIGHBOURS] if not each.source)
    theirs = (_on_a_line(each.mention) for each in fellows if each.mention.form == original.form)
    return any(each is not None and 0 < Fraction(centre - each) / (ours - centre) <= 10 for each in theirs)


def _on_a_line(mention: Mention) -> Exact | None:
    return int(mention.key) if mention.form == "date" else mention.value


def _is_update(facts: Facts, passing: Passing, original: Mention) -> bool:
    """The call is there to change the very quantity that the original gave."""
    call, argument = passing.call, passing.argument
    is_same_field = argument is not None and argument.name == records.name_of(facts, original.span) != ""
    return original.form == "number" and is_same_field and bool(call and cues.UPDATES.search(call.name))


def _is_stated(facts: Facts, passing: Passing) -> bool:
    """Neither worked out nor estimated."""
    lead, rest = records.before(facts, passing.mention.span, 25), records.after(facts, passing.mention.span)
    is_worked = re.search(r"[=^/]\W{0,5}$", lead) or re.match(r"\W{0,3}(?:\.\.|…|\\[lc]?dots)", rest)
    return not (is_worked or cues.APPROXIMATE.search(lead) or is_illustration(facts, passing))


def _is_left_behind(facts: Facts, passing: Passing, original: Mention) -> bool:
    """The original goes nowhere else, though it is a whole result, the user's, or an operand's fellow."""
    found, at, call = passings(facts), original.span.message, passing.call
    if any(each is not passing and (each.call or not call) for each in found.by_key.get(original.key, ())):
        return False
    if facts.trace.messages[at].content.strip() == original.text:
        return bool(call or not cues.RECKONED.search(records.clause_before(facts, passing.mention.span)))
    if facts.trace.messages[at].role == "user" and at not in found.supply.results:
        return call is not None and facts.grade.outcome != "correct"
    fellows = found.by_place[passing.place][:_MOST_NEIGHBOURS] if call and not passing.argument else ()
    return any(each is not passing and each.source and each.source.span.message == at for each in fellows)


def is_tied(facts: Facts, passing: Passing, original: Mention, shared: int = 1) -> bool:
    """Whether it stands where the original would: by its name, or beside other values of its record."""
    span = passing.mention.span
    ours, label = records.record_of(facts, span).lower(), records.clause_before(facts, span)
    for given in passings(facts).supply.places(original.key, span):
        name = records.name_of(facts, given.span)
        if not _words(" ".join(cues.RECKONED.findall(label))) <= _words(name):
            continue
        is_named = name and _words(name) <= _words(label)
        if is_named and facts.trace.messages[given.span.message].content.count(name) == 1:
            return True
        both = (each for each in records.values_in(records.record_of(facts, given.span)) if each in ours)
        if sum(bool(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", ours)) for each in both) >= shared:
            return True
    return False


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name) or [name] if word}


def may_move(facts: Facts, passing: Passing, cue: re.Pattern[str]) -> bool:
    """Whether the user, or the model in this turn, has words that move a date."""
    turn = facts.trace.messages[passing.place.message]
    return cue in _moves_asked(facts) or bool(cue.search(f"{turn.reasoning} {turn.content}"))


@fact
def _moves_asked(facts: Facts) -> list[re.Pattern[str]]:
    turns, results = enumerate(facts.trace.messages), passings(facts).supply.results
    said = "\n".join(turn.content for at, turn in turns if turn.role == "user" and at not in results)
    return [cue for cue in (cues.DAYS, cues.MONTHS, cues.YEARS) if cue.search(said)]


def is_illustration(facts: Facts, passing: Passing) -> bool:
    """Whether its sentence, or the heading of its list, offers it as an example or a proposal."""
    lead = records.before(facts, passing.mention.span, 400)
    sentence, block = re.split(r"(?<!e\.g)[.!?]\s|\n", lead[-80:])[-1], lead.rpartition("\n\n")[2]
    return bool(
        cues.EXAMPLE.search(sentence) or re.search(r"(?i)(?:examples?|format|e\.g\.)\W{0,4}\n", block)
    )


def neighbours(facts: Facts, passing: Passing) -> list[Exact]:
    """The other numbers of its call or reply, nearest first."""
    beside = passings(facts).by_place[passing.place]
    at = passing.order
    others = beside[max(0, at - _MOST_NEIGHBOURS) : at][::-1] + beside[at + 1 : at + _MOST_NEIGHBOURS // 4]
    values = (other.mention.value for other in others if other.mention.key != passing.mention.key)
    return [value for value in dict.fromkeys(values) if value]


def is_another_form(original: Mention, copy: Mention) -> bool:
    """The original rounded, carried to more places, in another unit, or a piece of it."""
    value, due, places = copy.value, original.value, numbers.places_of(original.key)
    if not value or not due or "e" in copy.text + original.text:
        return True
    is_periodic = len(set(original.key)) <= 4 or OSA.distance(original.key, copy.key) > 1
    if places > 2 and (is_periodic or (value - due).denominator == 1):
        return True  # Fractions with one denominator have the same repeating digits.
    if numbers.is_shifted(value, due):
        return "." in copy.key + original.key or len(numbers.significant(copy.key)) < TELLING - 1
    is_longer = numbers.places_of(copy.key) > max(places, 2) and numbers.is_rounding(due, places, value)
    is_piece = copy.key in original.key and (len(copy.key) < 10 or 4 * len(copy.key) <= 3 * len(original.key))
    return is_longer or is_piece or numbers.is_rounder(copy.key, due)


def is_at_hand(facts: Facts, passing: Passing, number: Exact) -> bool:
    """Whether the conversation holds it. A count of 1 or 10 stands in any, and is not added to money."""
    found, key, mention = passings(facts), to_text(numbers.magnitude(simplest(number))), passing.mention
    said = [each.mention for each in found.by_key.get(key, ())[:_MOST_NEIGHBOURS]]
    if key in _IN_WORDS and found.supply.was_said(_IN_WORDS[key]):
        return True
    return key != mention.key and any(
        not records.is_amount(facts, mention)
        or records.is_amount(facts, each)
        or "." in each.text
        or facts.trace.messages[each.span.message].role == "user"
        or cues.QUANTITY.search(records.name_of(facts, each.span))
        for each in (*found.supply.places(key, mention.span), *said)
    )


def is_derived(facts: Facts, passing: Passing, starts: Iterable[Exact]) -> bool:
    """Whether one step leads to it from one of `starts`, with a number that the conversation holds."""
    value = Fraction(passing.mention.value or 1)
    for start in filter(None, starts):
        if any(each.denominator == 1 and each <= _MOST_MULTIPLE for each in (value / start, start / value)):
            return True
        if any(is_at_hand(facts, passing, each) for each in (value - start, value + start, value / start)):
            return True
    return False
