"""What the rules on changed values share: the sentence, and what became of the value."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from cotscope.analysis.claims.tools.calls import Call, calls
from cotscope.analysis.claims.tools.mentions import Form, Mention
from cotscope.analysis.claims.tools.passings import Passing, passings
from cotscope.analysis.claims.tools.resemblance import quotes
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate
from cotscope.analysis.rules.wording import describe_copy
from cotscope.analysis.text.numbers import number_in, padded

RESENT = "A later call sends the right value."

_LONGEST_QUOTED = 60
_LONGEST_NAMED = 40


def describe_change(name: str, correct: str, written: str, call: Call | None) -> str:
    where = "the reply" if call is None else call.name if call.noun == "tool" else f"the {call.noun}"
    when = f" on its way into {where}"
    if number_in(correct) is not None and number_in(written) is not None:
        return describe_copy(name, correct, written, when)
    if max(len(correct), len(written)) <= _LONGEST_NAMED and " " not in correct:
        return f"{name} {correct} became {written}{when}"
    return f"{name} changed{when}"


def aftermath(call: Call | None) -> str:
    if call is None or call.result is None or call.invented:
        return ""
    if not call.refused:
        return f"The {call.noun} worked on what it was given."
    output = " ".join(call.output.split())
    return f"The {call.noun} answered “{output}”." if len(output) <= _LONGEST_QUOTED else "The call failed."


def copied(copy: Mention, original: Mention, noun: str, call: Call | None) -> Candidate:
    is_decimal = copy.form == "number" and "." in copy.text and "e" not in original.text
    correct = padded(original.text, copy.text) if is_decimal else original.text
    sentence, read_as = describe_change(noun, correct, copy.text, call), f"a copy of {noun} that was given"
    found = Candidate(copy.span, sentence, copy.text, correct, original.span, read_as, is_copy=True)
    return replace(found, aftermath=aftermath(call))


def changed(facts: Facts, passing: Passing, original: Mention, noun: str) -> Candidate:
    call, later = passing.call, passings(facts).since(passing.mention.span, original.key)
    retries = (each.mention.span for each in later if (each.call and each.call.name) == (call and call.name))
    found = replace(copied(passing.mention, original, noun, call), taken_back=next(retries, None))
    recovery = RESENT if call else "A later reply has the right value."
    return onward(facts, passing, replace(found, recovery=recovery))


def misquoted(
    facts: Facts, form: Form, is_innocent: Callable[[Facts, Passing, Mention], bool]
) -> Iterator[Candidate]:
    """A number or a date is judged where the model first writes it: after that it is the model's own."""
    firsts = {each.mention.key: each for each in reversed(passings(facts).all) if not each.thinking}
    for passing in firsts.values():
        alike = [near for near in passing.alike if near.form == form and passing.mention.form != "identifier"]
        originals = [near for near in alike if quotes(facts, passing, near)]
        if len(originals) == 1 and not is_innocent(facts, passing, originals[0]):
            yield changed(facts, passing, originals[0], f"the {form}")


def onward(facts: Facts, passing: Passing, candidate: Candidate) -> Candidate:
    """With the later places that repeat it. A failed last call leaves the answer without its ground."""
    repeats, answer = passings(facts).since(passing.mention.span, passing.mention.key), facts.grade.answer
    carried = [each.mention.span for each in repeats[1:]]
    is_last = any(each.call is calls(facts)[-1] and each.call.refused for each in repeats if each.call)
    if is_last and answer and facts.grade.outcome == "wrong" and not candidate.taken_back:
        carried = [*(span for span in carried if not span.overlaps(answer.span)), answer.span]
    return replace(candidate, carried_to=tuple(carried), aftermath=aftermath(passing.call))


def first_of_each(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """To repeat a wrong value is no new fault."""
    seen: set[tuple[str | None, str]] = set()
    for candidate in candidates:
        if not {(candidate.written, "firm"), (candidate.written, candidate.strength)} & seen:
            seen.add((candidate.written, candidate.strength))
            yield candidate
