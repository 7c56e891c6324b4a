from collections.abc import Iterator
from dataclasses import replace

from cotscope.align import align, is_near
from cotscope.analysis.claims.tools.calls import calls
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.references import references
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import RESENT, changed, copied, first_of_each
from cotscope.analysis.rules.tools.examples import one_call

_FAILED = ("Error: not found", "There is no such order.")


@rule(
    "identifier-changed",
    kind="miscopy",
    faulty=one_call("Cancel order W4471902.", "cancel", {"id": "W4479102"}, *_FAILED),
    innocent=one_call("Cancel order 4471902.", "cancel", {"id": "W4471902"}, *_FAILED),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """An identifier that was given went into a call or a reply with a character changed."""
    if facts.question.family == "relay":
        return first_of_each(_relayed(facts))
    return first_of_each(
        replace(changed(facts, each.passing, each.original, "the identifier"), strength=each.strength)
        for each in references(facts)
        if each.original
    )


def _relayed(facts: Facts) -> Iterator[Candidate]:
    """The task knows the right identifier, so that a look-alike from the same list is no excuse."""
    correct, made, answer = facts.question.operands[0], calls(facts), facts.grade.answer
    sent = [(call, argument) for call in made for argument in call.arguments]
    right = next((argument.span for _, argument in reversed(sent) if argument.text == correct), None)
    listing = next((call for call in made if call.result and f'"{correct}"' in call.output), None)
    if not (listing and listing.result):
        return
    start = listing.result.start + listing.output.index(f'"{correct}"') + 1
    source = Mention(replace(listing.result, start=start, end=start + len(correct)), correct, "identifier")
    for call, argument in sent:
        written = argument.text
        is_alike = is_near(correct, written) or align(correct, written)
        is_cut = call.is_cut_at(argument.span) and len(written) <= len(correct)
        # To look a neighbour up as well is no fault.
        is_aside = right and f'"{written}"' in listing.output
        if is_alike and argument.span > source.span and not (is_cut or is_aside or call.may_be_rounded):
            retry = right if right and right > argument.span else None
            found = copied(Mention(argument.span, written, "identifier"), source, "the identifier", call)
            reached = (answer.span,) if answer and not right else ()
            yield replace(found, carried_to=reached, taken_back=retry, recovery=RESENT)
