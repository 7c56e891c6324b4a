from collections.abc import Iterator

from cotscope.analysis.claims.tools.passings import passings
from cotscope.analysis.claims.tools.references import references
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import first_of_each, onward
from cotscope.analysis.rules.tools.examples import one_call

_REFUND = {"payment_id": "card_7334"}


@rule(
    "value-invented",
    kind="invented-value",
    faulty=one_call("Refund my card ending in 7334.", "refund", _REFUND, "Error: not found", "It failed."),
    innocent=one_call("Save a note.", "write_file", {"name": "note_20261.txt"}, "ok", "It is saved."),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A call that failed refers to something by a value that no user, prompt or tool gave."""
    return first_of_each(_candidates(facts))


def _candidates(facts: Facts) -> Iterator[Candidate]:
    worked = {
        (each.call.name, each.argument.name): each.mention.span
        for each in passings(facts).all
        if each.source and each.argument and each.call and each.call.result and not each.call.refused
    }
    for each in references(facts):
        call, argument, mention = each.passing.call, each.passing.argument, each.passing.mention
        if each.original is None and call and argument:
            retry, name = worked.get((call.name, argument.name)), argument.name or "value"
            candidate = Candidate(
                mention.span,
                f"no user, prompt or tool result gave the {name} {mention.text} that went into {call.name}",
                mention.text,
                read_as="a reference to something that exists",
                strength=each.strength,
                taken_back=retry if retry and retry.message > call.span.message else None,
                recovery="A later call to that tool uses a value from the conversation, and works.",
            )
            yield onward(facts, each.passing, candidate)
