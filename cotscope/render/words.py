"""Small turns of phrase that several views share."""

import re
from typing import TYPE_CHECKING

from cotscope.render.literal import literal

if TYPE_CHECKING:
    from cotscope.store import Row

DEMO_CAVEAT = "Demo traces were chosen to show kinds of fault, so their rates measure no model."

_HASH = re.compile(r"(?=.*[a-f])[0-9a-f]{8}[0-9a-f-]{4,}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short_id(identifier: str) -> str:
    """The start of a hash, which commands take as a prefix. An id that someone chose is kept whole."""
    return identifier[:8] if _HASH.fullmatch(identifier) else literal(identifier)


def short_model(model: str | None) -> str:
    """The model's own name, without its provider and owner."""
    return literal((model or "").rstrip("/").rpartition("/")[2])


def root_name(row: "Row") -> str:
    return "planted" if row.parent and row.root_blame == "harness" else row.root_kind or ""


def cause(row: "Row") -> str:
    """A few words on why a stored trace went as it did."""
    if row.root_kind:
        return root_name(row) + ("" if row.root_stage == "reasoning" else f" in {row.root_stage}")
    if row.outcome == "wrong":
        return "not located"
    return counted(row.findings, "fault") if row.findings else ""
