"""The tool path in brief: whether each hop of question → tool call → tool result → answer held."""

from collections.abc import Sequence

from cotscope.diagnosis.claimed import reading_order
from cotscope.diagnosis.ledger import Value
from cotscope.diagnosis.tool_path import Use
from cotscope.finding import Finding, Link


def hops(uses: Sequence[Use], findings: Sequence[Finding], answer: Value | None) -> tuple[Link, ...]:
    if not uses:
        return ()
    faulty = {finding.stage for finding in findings}
    answered = [use for use in uses if use.result]
    is_verified = bool(answered) and all(use.verified for use in answered)
    return (
        Link("tool call", False if "tool call" in faulty else all(map(_is_traced, uses)) or None),
        Link("tool result", False if "tool result" in faulty else is_verified or None),
        Link("answer", _answer_held(answered, findings, answer)),
    )


def _is_traced(use: Use) -> bool:
    """Every number in the call has a known source."""
    sources = [source for value in use.sent for source in (value, *value.inputs)]
    return bool(sources) and not use.unverifiable and all(source.role != "loose" for source in sources)


def _answer_held(answered: list[Use], findings: Sequence[Finding], answer: Value | None) -> bool | None:
    if not answered:
        return None
    last = max(reading_order(use.result.span) for use in answered if use.result)
    if any(reading_order(finding.span) > last and not finding.corrected for finding in findings):
        return False
    return (answer is not None and any(value.role == "tool" for value in answer.ancestry())) or None
