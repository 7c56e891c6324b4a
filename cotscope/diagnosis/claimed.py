"""What the procedure checkers have accounted for, as the general checks need to see it."""

from cotscope.diagnosis.ledger import Ledger, Value
from cotscope.diagnosis.numbers import magnitude
from cotscope.diagnosis.seam import Fault, Report
from cotscope.exact import to_text
from cotscope.read.clauses import Clause
from cotscope.trace import Span

_FIELDS = {"reasoning": 0, "content": 1}


def reading_order(span: Span) -> tuple[int, int, int]:
    """Thinking comes before content, and content before the tool calls."""
    field = _FIELDS[span.field] if span.field in _FIELDS else 2 + int(span.field.rpartition(".")[2])
    return span.message, field, span.start


class Claimed:
    def __init__(self, report: Report) -> None:
        self.masks: dict[tuple[int, str], bytearray] = {}
        for span in (*report.claimed, *(fault.span for fault in report.faults)):
            mask = self.masks.setdefault((span.message, span.field), bytearray())
            mask.extend(bytes(max(0, span.end - len(mask))))
            mask[span.start : span.end] = b"\1" * (span.end - span.start)
        self.faults = {
            (fault.span.message, fault.span.field, fault.span.end): fault for fault in report.faults
        }
        self.waiting = sorted(report.results, key=lambda result: reading_order(result.span), reverse=True)

    def covers(self, clause: Clause) -> bool:
        mask = self.masks.get((clause.passage.message, clause.passage.field))
        return mask is not None and mask.find(1, clause.node.first.start, clause.node.last.end) >= 0

    def holds(self, span: Span) -> bool:
        mask = self.masks.get((span.message, span.field))
        return mask is not None and mask.find(1, span.start, span.end) >= 0

    def faults_at(self, span: Span) -> tuple[Fault, ...]:
        fault = self.faults.get((span.message, span.field, span.end))
        return (fault,) if fault else ()

    def enter_results(self, ledger: Ledger, up_to: Span) -> None:
        """Enter the procedures' results that start before this span ends."""
        while self.waiting and reading_order(self.waiting[-1].span) < (*reading_order(up_to)[:2], up_to.end):
            result = self.waiting.pop()
            digits = to_text(magnitude(result.value))
            same = [value for value in ledger.by_size.get(magnitude(result.value), ())[-1:] if value.tainted]
            ledger.add(
                Value("result", result.span, result.value, digits, same, holds=result.faults, opaque=True)
            )
