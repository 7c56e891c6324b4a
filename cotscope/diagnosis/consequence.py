"""What followed from a fault, in a sentence or two."""

from cotscope.finding import Finding, Outcome


def consequence(finding: Finding, outcome: Outcome, reaches: bool, tool: str | None) -> str:
    """`tool` names the tool that the faulty call went to, where that tool did nothing wrong."""
    if finding.corrected:
        return "Later steps put it right."
    if outcome == "correct":
        return "The answer is right all the same."
    if outcome == "truncated":
        return "The reply was cut off before an answer."
    if not reaches:
        return "It was not traced to the answer."
    if finding.stage == "answer" and finding.kind == "miscopy" and finding.mends_answer:
        return "The right result was in hand until this copy."
    sentences = (_route(finding, tool), _remedy(finding))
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
    is_one_digit = [edit.correct_end - edit.correct_start for edit in finding.edits] == [1]
    what = "digit restored" if finding.kind == "miscopy" and is_one_digit else "mended"
    return f"With this {what}, the answer is right."
