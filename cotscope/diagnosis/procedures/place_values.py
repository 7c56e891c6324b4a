"""Numbers taken apart into tens and ones, and put together again."""

from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Fault, Report, Result, Work
from cotscope.exact import to_text
from cotscope.read.procedures.place_values import PART_CUES, read_place_values


def check_place_values(work: Work, report: Report) -> None:
    for passage in (passage for passage in work.passages if not passage.words.isdisjoint(PART_CUES)):
        for claim in read_place_values(passage.tokens):
            number, parts = claim.number, passage.span(claim.first, claim.last)
            span, made = passage.span(number), to_text(claim.value)
            if number.value == claim.value:
                accept(report, span, number.text)
            elif number.start < parts.start:
                sentence = f"these parts make {made}, not {number.text}"
                accuse(report, Fault("miscopy", parts, sentence, made, number.text, span))
            else:
                sentence = f"the parts make {made}, not {number.text}"
                fault = accuse(report, Fault("assembly", span, sentence, number.text, made, parts))
                report.results.append(Result(span, number.value or 0, (fault,)))
