"""The families that repeat what they were given: all of it (`copy`) or one digit (`recall`)."""

from cotscope.diagnosis.procedures.copies import check_copies, numbered_faults
from cotscope.diagnosis.procedures.verdicts import accuse
from cotscope.diagnosis.seam import Answer, Fault, Report, Work
from cotscope.read.procedures.digit_strings import DigitString, read_digit_strings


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
            fault.reaches_answer = fault.mends_answer = version.characters == answer.digits
            fault.corrected = answer.digits == sequence


def _copy_offered(work: Work, sequence: str) -> DigitString | None:
    """The string that holds the marked answer, unless that is far too short and another is not."""
    if work.answer is None and (not work.passages or work.passages[-1].thinking):
        return None
    strings = read_digit_strings(work.passages[-1])
    marked = [string for string in strings if work.answer and string.span.overlaps(work.answer.span)]
    sized = [string for string in strings if 2 * len(string.digits) >= len(sequence)]
    return next((string for string in marked if string in sized), None) or next(
        reversed(sized or marked), None
    )


def check_recall(work: Work, report: Report) -> None:
    """A wrong digit is located only where the model wrote the sequence out again."""
    if work.question.family != "recall":
        return
    sequence, position = work.question.operands[0], int(work.question.operands[1])
    versions, truth = check_copies(work, report), sequence[position - 1]
    answer = work.answer.text if work.answer else None
    for fault in (fault for passage in work.passages for fault in numbered_faults(passage, [sequence])):
        accuse(report, fault).reaches_answer = (fault.written, fault.correct) == (answer, truth)
    if not versions or work.answer is None or any(fault.reaches_answer for fault in report.faults):
        return
    copy = versions[-1]
    held = copy.characters[-1] if position == len(sequence) else copy.characters[position - 1 : position]
    for fault in copy.faults:
        fault.reaches_answer = fault.mends_answer = answer == held != truth
    if len(work.answer.text) == 1 and held and answer not in (held, truth):
        sentence = f"digit {position} of the sequence as written out is {held}, not {answer}"
        accuse(report, Fault("miscopy", work.answer.span, sentence, answer, held, copy.span))
