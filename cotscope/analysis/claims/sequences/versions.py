"""The forms that a string takes as the model writes it out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cotscope.analysis.claims.claim import Claim, Term
from cotscope.trace import Span

How = Literal["copied", "converted", "joined"]


@dataclass(frozen=True, slots=True, eq=False)
class Change:
    """Where a form first differs from what it was made of."""

    how: How
    span: Span
    written: str
    original: str
    source: Span | None = None
    is_plain: bool = True
    """It can only be meant as the whole string, and not as a piece, a mask or a neighbour of it."""
    base: int = 2
    """That of a conversion."""


@dataclass(frozen=True, slots=True, eq=False)
class Version:
    characters: str
    span: Span
    changes: tuple[Change, ...] = ()


def changes_in(versions: Iterable[Version], *ways: How) -> list[Change]:
    return list({change: None for version in versions for change in version.changes if change.how in ways})


def written_out(version: Version) -> Claim:
    is_new = any(change.span == version.span for change in version.changes)
    return Claim(version.span, Term(version.span, version.characters), holds=not is_new)
