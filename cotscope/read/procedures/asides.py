"""What a reply does not assert, and where it takes something back."""

from collections.abc import Iterator

from cotscope.read.procedures.cues import SENTENCE_ENDS, at, cues
from cotscope.read.tokens import Kind, Token

HESITATIONS = cues("wait hmm hm oops actually hold")
DELIBERATING = HESITATIONS | cues("alternatively maybe recount recheck")

CHECKING = DELIBERATING | cues("check checking verify verifying confirm again sure recounting redo mistake")

_SUPPOSING = cues(
    "suppose supposing imagine pretend hypothetically guess guessed expect estimate estimating might could "
    "people someone naively tempting"
)
_CONDITIONS = cues("if unless otherwise without")
_UNREAL = cues("would were had i'd we'd you'd it'd that'd there'd wouldn't")
_LOOSELY = cues("about around roughly approximately near nearly almost between than not isn't ≈ ≠ ~")
_RESUMING = cues("but however ;")
_SLIPS = cues(
    "mistake mistakes mistaken mistakenly error wrong wrongly incorrect incorrectly oops whoops miscounted "
    "miscount misread miscopied misspelled misspelt miscalculated misplaced misaligned forgot missed dropped "
    "skipped overlooked omitted swapped transposed messed slip slipped typo discrepancy mismatch conflict "
    "conflicting conflicts contradicts contradiction inconsistent disagree disagrees correction corrected "
    "overcounted undercounted accidentally culprit"
)
_AGREEING = cues("match agree right correct same consistent")
_NEGATIONS = cues("not doesn't don't didn't isn't can't haven't wasn't no never nothing none neither")
_FEARING = cues("if whether case avoid sure ensure easy prone likely common often any might could would risk")
_OWN_WORK = cues("wrote written said got had counted")

TELLING_WORDS = _SUPPOSING | _SLIPS | _LOOSELY - {"not"}


def _sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens, 1):
        if token.text in SENTENCE_ENDS or index == len(tokens):
            yield tokens[start:index]
            start = index


def read_asides(tokens: list[Token]) -> set[int]:
    """The offset of each token that is only asked, supposed, estimated or denied."""
    offsets = set()
    for sentence in _sentences(tokens):
        unreal = any(token.text in _UNREAL for token in sentence)
        asked, supposed = sentence[-1].text == "?", False
        for index, token in enumerate(sentence):
            if asked or supposed or at(sentence, index - 1).text in _LOOSELY:
                offsets.add(token.start)
            opens = token.text in _SUPPOSING or (unreal and token.text in _CONDITIONS)
            supposed = opens or (supposed and token.text not in _RESUMING)
    return offsets


def read_admissions(tokens: list[Token]) -> Iterator[int]:
    """The index of each word that owns up to a slip. To fear one, or to rule one out, is not to own up."""
    start = 0
    for sentence in _sentences(tokens):
        for index, token in enumerate(sentence):
            if _admits(sentence, index) and _FEARING.isdisjoint(
                each.text for each in sentence[max(0, index - 8) : index] if token.text != "oops"
            ):
                yield start + index
                break
        start += len(sentence)


def _admits(sentence: list[Token], index: int) -> bool:
    word, before, after = sentence[index].text, at(sentence, index - 1), at(sentence, index + 1)
    if word in _SLIPS or word in _AGREEING:
        near = [token.text for token in sentence[max(0, index - 4) : index]]
        negated = not _NEGATIONS.isdisjoint(
            near[len(near) - near[::-1].index(",") :] if "," in near else near
        )
        return sentence[-1].text != "?" and negated == (word in _AGREEING)
    if word == "not":
        # As in `so it is 14, not 13`, but not in a list of words and counts: `is 13, not 14, that 16`.
        is_listed = at(sentence, index + 2).text == "," and at(sentence, index + 4).kind is Kind.NUMBER
        is_listed = is_listed and at(sentence, index - 4).text == ","
        return before.text in (",", "and") and after.value is not None and not is_listed
    if word == "left":
        return before.text == "i" and after.text == "out"
    if word in _OWN_WORK:
        return before.text == "i" and any(token.text in ("but", "earlier") for token in sentence[:index][-6:])
    return word == "should" and after.text == "have"
