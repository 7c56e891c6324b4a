import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein

from cotscope.analysis.claims.tools.arguments import Argument
from cotscope.analysis.claims.tools.calls import Call
from cotscope.analysis.claims.tools.mentions import Mention, squashed
from cotscope.analysis.claims.tools.passings import passings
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
_WORD = r"[\w/][\w/.'-]*(?<![.'])"
_SHORTEST_WORD = 4
_SHORTEST, _LONGEST, _RECENT_TURNS = 10, 2000, 8
_ASKED = 'How many times does the letter "r" appear in "strawberry"?'


@rule(
    "call-text-changed",
    kind="miscopy",
    faulty=one_call(_ASKED, "count_characters", {"text": "strawbery", "character": "r"}, "2", "Answer: 2"),
    innocent=one_call(_ASKED, "count_characters", {"text": "Strawberry", "character": "r"}, "3", "Answer: 3"),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """A text, a name or a sequence that was given went into a call changed."""
    for call, request in requests(facts).items():
        if call.span.message > facts.question.message and facts.question.family in _TEXT_AT:
            yield from _counted(facts, call)
        elif call.not_found or (facts.grade.outcome == "wrong" and settles(facts, request)):
            yield from _misspelt(facts, call) if not (call.cut or call.is_empty) else ()


def _counted(facts: Facts, call: Call) -> Iterator[Candidate]:
    question, request = facts.question, requests(facts)[call]
    at, whole = _TEXT_AT[question.family or ""], settles(facts, request)
    texts = call.arguments if len(request.numbers) == 1 and not call.code else request.texts
    correct, sent = _plain(facts, question.operands[at]), {each: _plain(facts, each.text) for each in texts}
    if not texts or call.may_be_rounded:
        return
    argument = max(texts, key=lambda each: (each.name in ("text", "sequence"), _shared(correct, sent[each])))
    written, name = sent[argument], "the sequence" if question.family in _SEQUENCES else "the text"
    source = question.spans[at] or Span(question.message, "content", 0, 0)
    found = _candidate(facts, call, argument, name, (correct, written), source)
    found = replace(found, mended=question.value if whole else None)
    is_only = whole and facts.grade.outcome != "correct"
    if correct not in "".join(sent.values()) or (written != correct and not call.code):
        is_part = written in correct and not is_only and (call.code or 10 * len(written) < 9 * len(correct))
        is_alike = 2 * _shared(correct, written) >= len(correct) or (is_only and not call.code)
        if written and is_alike and not is_part and not call.is_cut_at(argument.span):
            yield found
    elif is_only and call.name in TOOLS and len(texts) == len(question.operands) == 2:
        other, wanted = texts[texts[0] is argument], question.operands[1 - at]
        if other.text.strip().lower() != wanted.lower():
            sentence = f"the tool was asked about {other.text!r}, where the question asks about {wanted!r}"
            found = replace(found, sentence=sentence, written=other.text, correct=wanted)
            yield replace(found, span=other.span, source=question.spans[1 - at])


def _misspelt(facts: Facts, call: Call) -> Iterator[Candidate]:
    """The model may be mending the user's spelling, so this is a fault only where it did harm."""
    recent = range(call.span.message)[-_RECENT_TURNS:]
    turns = {at: turn.content for at in recent if (turn := facts.trace.messages[at]).role != "assistant"}
    if any(each.argument and not each.is_given for each in passings(facts).by_place.get(call.span, ())):
        return  # That may be why it failed.
    # A program's strings are mostly its own wording.
    opening = r"(?<![\w/.-])" if call.not_found and not call.code else """(?<=["“`'])"""
    for argument in requests(facts)[call].texts[:_RECENT_TURNS]:
        sent = argument.text
        if not _SHORTEST <= len(sent) <= _LONGEST or any(sent in each for each in turns.values()):
            continue
        phrase = re.compile(rf"{opening}(?=({_WORD}(?:,? {_WORD}){{{sent.count(' ')}}}))")
        given = {
            each[1]: Span(at, "content", *each.span(1)) for at in turns for each in phrase.finditer(turns[at])
        }
        near = process.extractOne(sent, list(given), scorer=OSA.distance, score_cutoff=1 + len(sent) // 30)
        if near and _is_misspelling(near[0], sent):
            yield _candidate(facts, call, argument, "the text", (near[0], sent), given[near[0]])


def _is_misspelling(original: str, copy: str) -> bool:
    """Punctuation is free, and so is case outside a key. Other rules judge digits."""
    if squashed(original) == squashed(copy):
        return original.lower() == copy.lower() and bool(re.fullmatch(r"\S*[a-z][A-Z]\S*", original))
    # Short words, such as `.c` and `.h` or `en` and `es`, name siblings.
    changed = set(re.findall(r"[^\W_]+", original)) - set(re.findall(r"[^\W_]+", copy))
    is_long = any(len(word) >= _SHORTEST_WORD for word in changed)
    return is_long and re.findall(r"\d", original) == re.findall(r"\d", copy)


def _candidate(
    facts: Facts, call: Call, argument: Argument, name: str, texts: tuple[str, str], source: Span
) -> Candidate:
    original, copy = Mention(source, texts[0], "identifier"), Mention(argument.span, texts[1], "identifier")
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
