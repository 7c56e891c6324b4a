"""A character that changes when a string is set out one to a line."""

from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.sequences.listings import listings
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, Example, rule


@rule(
    "sequence-digit",
    kind="miscopy",
    faulty=Example(
        "What is digit number 5, counting from the left, of the sequence 777737?",
        "Position 1: 7\nPosition 2: 7\nPosition 3: 7\nPosition 4: 7\nPosition 5: 7\nAnswer: 7",
    ),
    innocent=Example(
        "What is digit number 5, counting from the left, of the sequence 777737?",
        "From the right:\nPosition 1: 7\nPosition 2: 3\nPosition 3: 7\nPosition 4: 7\nAnswer: 3",
    ),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The question's sequence or word is listed by position, and a character is not its own."""
    question, answer = facts.question, facts.grade.answer
    if question.family not in ("recall", "count-ones", "letters"):
        return
    target, original = question.operands if question.family == "letters" else ("1", question.operands[0])
    original = "".join(filter(str.isalnum, original.lower()))
    for listing in listings(facts) if len(question.operands[-1].split()) == 1 else ():
        start = min(1, *(each.position for each in listing))
        readings = (
            [(each, due) for each in listing if each.character != (due := way[each.position - start :][:1])]
            for way in (original, original[::-1])
        )
        wrong = min(readings, key=len)
        characters = {each.character for each in listing}
        only_hits = question.family != "recall" and characters == {target.lower()} != set(original)
        if only_hits or not wrong or 4 * len(wrong) > len(listing):
            continue
        (position, written, span), due = wrong[0]
        sentence, kind = (
            f"the {'digit' if original.isdigit() else 'letter'} in this place is {due}, not {written}",
            "",
        )
        if not due:
            sentence, kind = f"the list runs on past the {len(original)} characters there are", "repetition"
        fault = Candidate(
            span, sentence, written, due or None, None, f"position {position} holds {written}", kind=kind
        )
        count = sum(each.character == target.lower() for each in listing)
        made = written if question.family == "recall" else str(count)
        is_answer = answer is not None and answer.text == made != question.truth
        mended = question.value if len(wrong) == 1 else None
        yield replace(fault, carried_to=(answer.span,), mended=mended) if answer and is_answer else fault
