"""Identifiers that the model wrote and nobody gave: bad copies, inventions, or its own to choose."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from math import inf
from string import ascii_lowercase
from typing import Literal

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.mentions import Mention, digit_count
from cotscope.analysis.claims.tools.passings import Passing, passings
from cotscope.analysis.claims.tools.records import after, before, is_label
from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.claims.tools.resemblance import is_bound, is_illustration, is_tied
from cotscope.analysis.claims.tools.supply import arbitrary_length
from cotscope.analysis.facts import Facts, fact

Strength = Literal["firm", "doubt"]

_SHORTEST = 4
_SHORTEST_SERIAL = 3
_SHORTEST_BARE = 5
_UNMISTAKABLE = 6
"""Two identifiers with this many arbitrary characters do not come within one edit by chance."""
_RANDOM = 16
"""Nobody counts on from an identifier this long."""
_NEXT_IN_LINE = 2
_DATE = re.compile(r"[a-z]*(?:19|20)\d\d(?:q\d|(?:0[1-9]|1[0-2])(?:[0-3]\d(?:t?\d{4,6}z?)?)?)?")
_ROUND = re.compile(r"[1-9]00[A-Za-z]*\Z")
_HEX = re.compile(r"[a-f]{4,}")
_DOTTED = re.compile(r"v?\d+(?:\.\d+){2,}")
_ELISION = re.compile(r"\.\.|…|[*xX•]{3}")


@dataclass(frozen=True, slots=True)
class Reference:
    passing: Passing
    strength: Strength
    original: Mention | None = None
    """What it is a copy of. None where it is made up."""


@fact
def references(facts: Facts) -> tuple[Reference, ...]:
    is_whole, found, sent = _shows_all_that_was_given(facts), [], set()
    for passing in (each for each in passings(facts).all if not each.is_given and may_refer(each)):
        if passing.call is None and passing.mention.key in sent:
            continue  # To report its own call is no new fault.
        sent |= {passing.mention.key} if passing.call else set()
        original = _original(facts, passing)
        copied, invented = (
            original and as_copy(facts, passing, original),
            is_whole and _invented(facts, passing),
        )
        if copied and (copied == "firm" or invented != "firm"):
            found.append(Reference(passing, copied, original))
        elif invented:
            found.append(Reference(passing, invented))
    return tuple(found)


def _shows_all_that_was_given(facts: Facts) -> bool:
    """Not where the log lacks the user's turns, or holds an image or a file that was not read."""
    fields = facts.trace.metadata.get("message_fields")
    extras = fields.values() if isinstance(fields, dict) else ()
    has_unread = any(isinstance(each, dict) and "unread_blocks" in each for each in extras)
    return not has_unread and any(message.role == "user" for message in facts.trace.messages)


def may_refer(passing: Passing) -> bool:
    mention, is_operand = passing.mention, passing.call and not passing.argument
    is_whole = mention.form == "identifier" or mention.text.isdigit()
    return is_whole and len(mention.key) >= _SHORTEST and not (is_operand or passing.is_free)


def _original(facts: Facts, passing: Passing) -> Mention | None:
    """The one identifier that it could be a copy of."""
    alike = [near for near in passing.alike if _differs_where_arbitrary(near, passing.mention)]
    if len(alike) > 1:
        shown = [each for each in alike if passing.call and each.text in passing.call.output]
        alike = shown or [each for each in alike if is_tied(facts, passing, each, shared=2)]
    return alike[0] if len(alike) == 1 else None


def as_copy(facts: Facts, passing: Passing, original: Mention) -> Strength | None:
    """How surely it is meant for this identifier."""
    call, mention, argument = passing.call, passing.mention, passing.argument
    size, step = arbitrary_length(original.text), _counted_on(original, mention)
    is_reference = argument is not None and cues.REFERENCE.search(argument.name)
    is_prose = argument is None or " " in argument.text
    is_named = is_reference or is_label(facts, mention) or is_label(facts, original)
    if not is_named or size < (_SHORTEST_BARE if original.form == "number" else _SHORTEST_SERIAL):
        return None
    around = before(facts, mention.span, 3) + after(facts, mention.span, 3)
    is_elided = mention.key in original.key and _ELISION.search(around)
    is_masked = "X" in mention.text and re.fullmatch(
        re.escape(mention.text).replace("X", "[0-9]"), original.text
    )
    if is_prose and (is_elided or is_masked or is_illustration(facts, passing)):
        return None
    if argument and is_bound(facts, passing, original):
        return None
    if call is None and size < _RANDOM and _only_reckons(facts):
        return None  # What looks like an identifier is algebra.
    may_be_sibling = size < _UNMISTAKABLE or (step < 10 and size < _RANDOM)
    if may_be_sibling and passings(facts).stands_beside(passing, original):
        return None
    creates = call is not None and cues.CREATES.search(call.name)
    # Having sent the right one to this tool, it may be trying the next on purpose.
    was_sent = call is not None and passings(facts).was_sent(passing, original)
    output, is_refused = (call.output, call.rejected) if call else ("", False)
    if call and _may_differ_on_purpose(facts, passing, original):
        return "doubt"
    if original.text in output and mention.text not in output and not (is_refused or creates):
        return "firm"
    is_missing = call and call.not_found and (not is_prose or mention.text in output)
    if is_missing or (is_refused and is_reference and not creates):
        is_fresh = size >= _SHORTEST or original.span.message == mention.span.message - 1
        return "firm" if is_fresh and not (was_sent and may_be_sibling) else None
    is_next = step <= _NEXT_IN_LINE and size < (_RANDOM if call or passing.thinking else _UNMISTAKABLE)
    if (was_sent or creates) and (may_be_sibling or (creates and is_prose and size < _RANDOM)):
        return None if is_next else "doubt"
    # A long prefix, as in `mei_brown_7075`, singles one out as more digits would. So does its record.
    is_long = size >= _UNMISTAKABLE or (size >= _SHORTEST and len(original.key) >= size + _SHORTEST_BARE)
    if call is None and size < _RANDOM and all(map(_ROUND.search, (original.text, mention.text))):
        is_long = False  # Round numbers are chosen, as for a line of products.
    is_telling = is_long or (call and not is_prose and original.form == "number")
    return "firm" if not is_next and (is_telling or is_tied(facts, passing, original, shared=2)) else "doubt"


def _may_differ_on_purpose(facts: Facts, passing: Passing, original: Mention) -> bool:
    """It is tried after the original failed, or a call that worked has it cut short or within a command."""
    call, argument = passing.call, passing.argument
    is_in_text = argument is not None and argument.name and " " in argument.text
    has_worked = call is not None and call.result is not None and not call.refused
    is_cut_short = original.key[:-1] == passing.mention.key
    return passings(facts).was_tried(passing, original) or (has_worked and bool(is_in_text or is_cut_short))


def _counted_on(original: Mention, copy: Mention) -> float:
    """How far one is from the other, where they are the same but for one number."""
    ours, theirs = re.split(r"(\d+)", original.key), re.split(r"(\d+)", copy.key)
    differing = [" ".join(pair) for pair in zip_longest(ours, theirs, fillvalue="") if pair[0] != pair[1]]
    counters = re.fullmatch(r"(\d{1,30}) (\d{1,30})", "|".join(differing))
    return abs(int(counters[1]) - int(counters[2])) if counters else inf


def _differs_where_arbitrary(original: Mention, copy: Mention) -> bool:
    """Not only by a prefix, nor only in a word, a date or a small counter, as names and versions do."""
    if "@" in original.text or original.text.isalpha():
        return "@" in original.text or len(original.key) == len(copy.key)
    if original.form != "identifier" and not (original.text + copy.text).isdigit():
        return False
    if original.key.lstrip(ascii_lowercase) == copy.key or _DOTTED.fullmatch(copy.text):
        return False
    ours, theirs = (set(re.split(r"[\W_]+", each.text.lower())) for each in (original, copy))
    differing = [part for part in ours ^ theirs if digit_count(part) or _HEX.fullmatch(part)]
    is_serial = any(len(part) >= _SHORTEST_SERIAL for part in differing)
    return is_serial and not all(map(_DATE.fullmatch, differing))


@fact
def _only_reckons(facts: Facts) -> bool:
    """Every call is arithmetic, or a program that was parsed."""
    asked = requests(facts).items()
    return all(request.formula or (call.code and call.code not in request.texts) for call, request in asked)


def _invented(facts: Facts, passing: Passing) -> Strength | None:
    """A call that worked leaves a doubt: the model may know the value, or a tool's description gave it."""
    mention, argument, call = passing.mention, passing.argument, passing.call
    if not (call and argument) or call.code or call.invented or argument.text.strip("#<> ") != mention.text:
        return None
    # Where the same value works in another call, the call failed for another reason.
    has_worked = any(each.result and not each.refused for each in passings(facts).calls_with(mention))
    is_variant = any(passings(facts).was_tried(passing, each) for each in passing.alike)
    creates = cues.CREATES.search(call.name)
    failed = call.rejected and not (call.is_empty or has_worked or is_variant)
    if cues.REFERENCE.search(argument.name):
        return None if creates and not call.not_found else "firm" if failed else "doubt"
    is_quantity = cues.QUANTITY.search(argument.name) or argument.bare or len(mention.text) < _SHORTEST_BARE
    is_serial = digit_count(mention.text) >= _SHORTEST_SERIAL or "@" in mention.text
    return "firm" if failed and call.not_found and is_serial and not (is_quantity or creates) else None
