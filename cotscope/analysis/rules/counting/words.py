"""A tally of words that is not of the text's words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.counting.attempts import counting, unlisted
from cotscope.analysis.claims.counting.tallies import Tally
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.counting.proposal import TALLY, TEXT, totalled
from cotscope.analysis.rules.enumeration import listed
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.lexer import lex

_MOST_NAMED = 3


@rule(
    "count-words-listed",
    kind="omission",
    faulty=Example(TEXT, TALLY.replace("- sat: 1\n", "").replace("7", "6")),
    innocent=Example(TEXT, '"sat" has one. The rest:\n' + TALLY.replace("- sat: 1\n", "")),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A wrong total is that of a list which leaves a word out, takes one twice or invents one."""
    found = counting(facts)
    if not (found and found.final and found.drawn and (tally := found.final.tally)) or found.subject.of_bits:
        return
    final, missing = found.final, unlisted(tally)
    is_explained = final.total - sum(line.excess for line in tally.slips) == final.due
    if facts.grade.outcome != "wrong" or found.drawn.value != final.total or is_explained:
        return
    # A word that is named amid the list was dealt with, in a wording that was not read.
    stretch = facts.trace.text(replace(tally.entries[0].span, end=tally.entries[-1].span.end))
    missing -= Counter(token.text for token in lex(stretch)) - Counter(
        word for entry in tally.entries for word in entry.items
    )
    departures = list(_departures(tally, missing))
    # Beside wrong counts, or in a list with many gaps, the words left out are told once, at the total.
    if tally.slips or len(departures) > _MOST_NAMED:
        departures = [each for each in departures if each[0].kind != "omission"]
    for fault, excess in departures:
        missing[fault.correct or ""] -= 1
        yield totalled(facts, fault, excess)
    if left := list(missing.elements()):
        named = {word for entry in tally.entries for word in entry.items}
        names = [f'{"another " * (word in named)}"{word}"' for word in dict.fromkeys(left)]
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} other words"]
        lost, read_as = tally.subject.weight(left), f"{len(tally.entries)} items that come to {final.total}"
        sentence = f"the total leaves out {listed(names)}"
        fault = Candidate(
            found.drawn.span, sentence, str(final.total), str(final.total + lost), None, read_as
        )
        yield totalled(facts, fault, -lost)


def _departures(tally: Tally, missing: Counter[str]) -> Iterator[tuple[Candidate, int]]:
    """Each with how much too many it puts into the total."""
    subject, cursor = tally.subject, 0
    left, is_in_order = Counter(subject.words), None not in tally.places.values()
    for entry, place in tally.places.items():
        name = " ".join(entry.items)
        left.subtract(entry.items)
        if is_in_order and place is not None:
            passed, cursor = subject.words[cursor:place], place + len(entry.items)
            if word := next((each for each in passed if each in missing), None):
                lost = "" if subject.by_word else f', and its "{subject.target}" not counted'
                sentence, read_as = f'"{word}" was skipped{lost}', f'the next word in the list is "{name}"'
                fault = Candidate(entry.span, sentence, name, word, None, read_as, kind="omission")
                yield fault, -subject.weight((word,))
        elif len(entry.items) == 1 and left[name] < 0 and subject.weight(entry.items) == 1:
            kind, how = "miscopy", ", and is not in the text"
            if name in subject.places:
                kind, how = "repetition", " more often than the text has it"
            yield (
                Candidate(entry.span, f'"{name}" was counted{how}', name, read_as=f'"{name}": 1', kind=kind),
                1,
            )
