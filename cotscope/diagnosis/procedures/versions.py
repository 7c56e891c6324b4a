"""The model's own copies of the string that it was asked about."""

from dataclasses import dataclass

from cotscope.diagnosis.seam import Fault
from cotscope.trace import Span


@dataclass(frozen=True, slots=True)
class Version:
    """The string as the model had it from some point on."""

    characters: str
    """Digits, or words in lower case with single spaces."""
    span: Span
    faults: tuple[Fault, ...] = ()
    quoted: bool = False
    """Only quoted, which is no step towards a count unless the total follows at once."""
