"""Recording what a checker has judged."""

from cotscope.diagnosis.seam import Fault, Report
from cotscope.finding import Step
from cotscope.trace import Span


def accept(report: Report, span: Span, written: str, correct: str | None = None) -> None:
    """A step that follows from its inputs. If those were corrupt, `correct` is what it should be."""
    correct = written if correct is None else correct
    report.steps.append(Step(span, "right" if written == correct else "inherited", written, correct))
    report.claimed.append(span)


def accuse(report: Report, fault: Fault, step: Span | None = None) -> Fault:
    """A step that holds a new fault. The step is the fault's own span unless a wider one is given."""
    report.steps.append(Step(step or fault.span, "fault", fault.written, fault.correct))
    report.claimed.append(step or fault.span)
    report.faults.append(fault)
    return fault


def listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
