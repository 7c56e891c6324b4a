"""What followed from a fault, in a sentence or two."""

from cotscope.finding import Finding, Outcome


def consequence(finding: Finding, outcome: Outcome, reaches: bool, others: int, tool: str | None) -> str:
    """`others` more faults reach the answer. `tool` is where a faulty call went, if it did nothing wrong."""
    if finding.corrected:
        return "It does not last: a later value is right."
    if outcome == "correct":
        return "The answer is right all the same."
    if outcome == "truncated":
        return "The reply was cut off before an answer."
    if not reaches:
        return "It was not traced to the answer."
    if finding.stage == "answer" and finding.kind == "miscopy" and finding.mends_answer:
        return "The right result was in hand until this copy."
    company = f"It is one of {others + 1} faults that reach the answer." if others else ""
    sentences = (_route(finding, tool), _remedy(finding) or company)
    return " ".join(filter(None, sentences)) or "It reaches the answer."


def _route(finding: Finding, tool: str | None) -> str:
    if finding.stage == "tool call" and tool:
        return f"The {tool} worked on what it was given."
    count = len(finding.corrupted) - 1
    return f"It passes through {count} later value{'s' * (count > 1)} to the answer." if count > 0 else ""


def _remedy(finding: Finding) -> str:
    if finding.mends_answer is None:
        return ""
    if not finding.mends_answer:
        return "Mending this alone does not give the right answer."
    sizes = [(e.correct_end - e.correct_start, e.written_end - e.written_start) for e in finding.edits]
    is_one_digit = sizes in ([(1, 1)], [(1, 0)])
    what = "digit restored" if finding.kind == "miscopy" and is_one_digit else "mended"
    return f"With this {what}, the answer is right."
