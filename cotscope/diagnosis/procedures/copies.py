"""Copies of the question's string of digits: as the answer to `copy`, or on the way to another answer."""

from rapidfuzz.distance import Levenshtein

from cotscope.diagnosis.align import align, is_near
from cotscope.diagnosis.procedures.bases import Version
from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Answer, Fault, Report, Work
from cotscope.exact import MAX_DIGITS
from cotscope.read.procedures.digit_strings import DigitString, read_digit_strings
from cotscope.read.tokens import Passage

_SHORTEST_COPY = 6


def check_copies(work: Work, report: Report, answer: DigitString | None = None) -> list[Version]:
    """Each copy of the whole sequence. A piece of it is no copy, unless it is the answer."""
    question = work.question
    sequence, source = question.operands[0], question.spans[0] if question.spans else None
    known: dict[str, tuple[Fault, ...]] = {sequence: (), sequence[::-1]: ()}
    versions = []
    for passage in work.passages:
        for string in read_digit_strings(passage):
            digits = string.digits
            if digits == sequence or (len(digits) >= _SHORTEST_COPY and digits in known):
                accept(report, string.span, digits, sequence if known[digits] else None)
            elif _is_miscopy(sequence, string, string == answer) and not _is_cut(passage, string):
                edits = align(sequence, digits)
                sentence = "the digits changed while they were being copied" + (
                    f": {edits[0].description}" if len(edits) == 1 else ""
                )
                known[digits] = (
                    accuse(report, Fault("miscopy", string.span, sentence, digits, sequence, source)),
                )
            else:
                report.claimed.append(string.span) if len(digits) >= _SHORTEST_COPY else None
                continue
            versions.append(Version(digits, string.span, known[digits]))
    return versions


def _is_miscopy(sequence: str, string: DigitString, is_answer: bool) -> bool:
    digits = string.digits
    if is_answer:
        return len(digits) > MAX_DIGITS or is_near(sequence, digits) or bool(align(sequence, digits))
    piece = digits in sequence and len(digits) < 0.8 * len(sequence)
    tally = string.spelt and len(set(digits)) == 1 < len(set(sequence))
    ruler = string.groups[:4] == ("1", "2", "3", "4")
    whole = _SHORTEST_COPY <= len(digits) <= MAX_DIGITS and 3 * len(digits) >= 2 * len(sequence)
    return whole and not (piece or tally or ruler) and is_near(sequence, digits)


def _is_cut(passage: Passage, string: DigitString) -> bool:
    return passage.text[string.span.end : string.span.end + 4].lstrip(" ,").startswith(("...", "…")) or (
        passage.cut and string.span.end >= passage.tokens[-1].start
    )


def check_copy(work: Work, report: Report) -> None:
    if work.question.family != "copy":
        return
    sequence = work.question.operands[0]
    answer = _copy_offered(work, sequence)
    versions = check_copies(work, report, answer)
    if answer is None:
        return
    report.answer = Answer(answer.digits, answer.span)
    for version in versions:
        for fault in version.faults:
            fault.reaches_answer = version.characters == answer.digits
            fault.corrected = not fault.reaches_answer and answer.digits == sequence
            fault.mends_answer = fault.reaches_answer


def _copy_offered(work: Work, sequence: str) -> DigitString | None:
    """The string that holds the marked answer, if it is of a size; else the last that is most like the sequence."""
    spoken = [passage for passage in work.passages if not passage.thinking]
    strings = read_digit_strings(spoken[-1]) if spoken else []
    marked = [string for string in strings if work.answer and string.span.overlaps(work.answer.span)]
    sized = [string for string in strings if 2 * len(string.digits) >= len(sequence)]
    if marked and (marked[0] in sized or not sized):
        return marked[0]
    if sized:
        return sized[-1]
    return min(
        reversed(strings), key=lambda string: Levenshtein.distance(string.digits, sequence), default=None
    )


def check_recall(work: Work, report: Report) -> None:
    """A wrong digit is located only where the model wrote the sequence out again."""
    if work.question.family != "recall":
        return
    sequence, position = work.question.operands[0], int(work.question.operands[1])
    versions, answer = check_copies(work, report), work.answer
    if not versions or answer is None:
        return
    copy = versions[-1]
    held = copy.characters[-1] if position == len(sequence) else copy.characters[position - 1 : position]
    for fault in copy.faults:
        fault.reaches_answer = fault.mends_answer = answer.text == held != sequence[position - 1]
    if len(answer.text) == 1 and held and answer.text not in (held, sequence[position - 1]):
        sentence = f"digit {position} of the sequence as written out is {held}, not {answer.text}"
        accuse(
            report, Fault("miscopy", answer.span, sentence, answer.text, held, copy.span, reaches_answer=True)
        )
