import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from rapidfuzz.distance import Levenshtein

from cotscope.analysis.claims.tools.calls import Call
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.claims.tools.restatements import settles
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import copied
from cotscope.analysis.rules.tools.examples import one_call
from cotscope.exact import MAX_DIGITS
from cotscope.tools import TOOLS, words
from cotscope.trace import Span

_SEQUENCES = ("count-ones", "recall", "copy")
_TEXT_AT = {"letters": 1, "count-words": 1, "length": 0, "word-count": 0} | dict.fromkeys(_SEQUENCES, 0)
"""Which of the question's operands is the text. Any other says what to look for in it."""
_QUOTED = re.compile(r'["“`]([^"”`\n]{12,2000})["”`]')
_MOST_QUOTES = 20
_ASKED = 'How many times does the letter "r" appear in "strawberry"?'


@rule(
    "call-text-changed",
    kind="miscopy",
    faulty=one_call(_ASKED, "count_characters", {"text": "strawbery", "character": "r"}, "2", "Answer: 2"),
    innocent=one_call(_ASKED, "count_characters", {"text": "Strawberry", "character": "r"}, "3", "Answer: 3"),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A text or a sequence that the user quoted went into a call changed."""
    for call in requests(facts):
        if call.span.message > facts.question.message and facts.question.family in _TEXT_AT:
            yield from _counted(facts, call)
        elif facts.trace.messages[call.span.message - 1].role == "user" and not call.cut:
            yield from _quoted(facts, call)


def _counted(facts: Facts, call: Call) -> Iterator[Candidate]:
    question, request = facts.question, requests(facts)[call]
    at, whole = _TEXT_AT[question.family or ""], settles(facts, request)
    texts = call.arguments if len(request.numbers) == 1 and not call.code else request.texts
    correct, sent = _plain(facts, question.operands[at]), {each: _plain(facts, each.text) for each in texts}
    if not texts or call.may_be_rounded:
        return
    argument = max(texts, key=lambda each: (each.name in ("text", "sequence"), _shared(correct, sent[each])))
    written, name = sent[argument], "the sequence" if question.family in _SEQUENCES else "the text"
    original = Mention(question.spans[at] or Span(question.message, "content", 0, 0), correct, "identifier")
    found = _candidate(facts, call, Mention(argument.span, written, "identifier"), original, name)
    found = replace(found, mended=question.value if whole else None)
    if correct not in "".join(sent.values()) or (written != correct and not call.code):
        is_only = whole and facts.grade.outcome != "correct"
        is_part = written in correct and not is_only and (call.code or 10 * len(written) < 9 * len(correct))
        is_alike = 2 * _shared(correct, written) >= len(correct) or (is_only and not call.code)
        if written and is_alike and not is_part and not call.is_cut_at(argument.span):
            yield found
    elif (
        whole
        and call.name in TOOLS
        and facts.grade.outcome == "wrong"
        and len(texts) == len(question.operands) == 2
    ):
        other, wanted = texts[texts[0] is argument], question.operands[1 - at]
        if other.text.strip().lower() != wanted.lower():
            sentence = f"the tool was asked about {other.text!r}, where the question asks about {wanted!r}"
            found = replace(found, sentence=sentence, written=other.text, correct=wanted)
            yield replace(found, span=other.span, source=question.spans[1 - at])


def _quoted(facts: Facts, call: Call) -> Iterator[Candidate]:
    at, request = call.span.message - 1, requests(facts)[call]
    sent = {argument: "".join(words(argument.text)) for argument in request.texts}
    # The model may be mending the user's spelling, unless the change did harm.
    did_harm = call.not_found or (facts.grade.outcome == "wrong" and settles(facts, request))
    for quote in islice(_QUOTED.finditer(facts.trace.messages[at].content), _MOST_QUOTES):
        wanted = "".join(words(quote[1]))
        allowed = 1 + len(wanted) // 30
        for argument in sent if " " in quote[1] and not any(wanted in each for each in sent.values()) else ():
            if Levenshtein.distance(wanted, sent[argument], score_cutoff=allowed) <= allowed:
                original = Mention(Span(at, "content", *quote.span(1)), quote[1], "identifier")
                copy = Mention(argument.span, argument.text, "identifier")
                found = _candidate(facts, call, copy, original, "the quoted text")
                yield replace(found, strength="firm" if did_harm else "doubt")


def _candidate(facts: Facts, call: Call, copy: Mention, original: Mention, name: str) -> Candidate:
    returned = requests(facts)[call].returned
    return replace(copied(copy, original, name, call), carried_to=(returned.span,) if returned else ())


def _shared(correct: str, written: str) -> int:
    return Levenshtein.similarity(correct[:MAX_DIGITS], written[: len(correct)][:MAX_DIGITS])


def _plain(facts: Facts, text: str) -> str:
    """Without the separators, case and punctuation that no count depends on."""
    question = facts.question
    if question.family in _SEQUENCES:
        return "".join(filter(str.isdigit, text))
    is_one_word = question.family == "letters" and len(words(question.operands[1])) == 1
    return ("" if is_one_word else " ").join(words(text))
