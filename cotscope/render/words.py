"""Small turns of phrase that several views share."""

from typing import TYPE_CHECKING

from cotscope.wording import counted

if TYPE_CHECKING:
    from cotscope.store import Row

DEMO_CAVEAT = "Demo traces were picked to show kinds of fault, and are not a test of any model."

_EXPLANATIONS = {
    "shape": "",
    "misread": "misread operand",
    "carry": "slipped carry",
    "digits": "lost or moved digit",
    "sign": "lost sign",
    "term": "dropped term",
    "partial-product": "slipped partial product",
    "operation": "wrong operation",
    "echo": "echoed operand",
    "doubled-letter": "doubled letter counted once",
    "neighbour": "another letter's count",
    "round-number": "pull to a round number",
}


def explanation_name(kind: str) -> str:
    """Empty for a mere description of the answer."""
    return _EXPLANATIONS.get(kind, kind.replace("-", " "))


def values_followed(total: int, intact: int) -> str:
    said = f"Of {counted(total, 'value')} followed into calls and replies, {intact:,} arrived intact."
    return said if total else ""


def root_name(row: "Row") -> str:
    return "planted" if row.parent and row.root_blame == "harness" else row.root_kind or ""


def cause(row: "Row") -> str:
    """A few words on why a stored trace went as it did."""
    if row.root_kind:
        return root_name(row) + ("" if row.root_stage == "reasoning" else f" in {row.root_stage}")
    if row.outcome == "wrong":
        guess = explanation_name(row.explanation or "shape")
        return f"{guess}?" if guess else "not located"
    if row.looped:
        return "loop"
    return counted(row.findings, "fault") if row.findings else ""
