"""How a run's requests are sent. None of it changes what is asked, so a resumed run may set it anew."""

from dataclasses import dataclass
from decimal import Decimal

DEFAULT_CONCURRENCY = 8
DEFAULT_RETRIES = 8


@dataclass(frozen=True, slots=True)
class Pace:
    base_url: str | None = None
    concurrency: int = DEFAULT_CONCURRENCY
    retries: int = DEFAULT_RETRIES
    max_cost: Decimal | None = None
    """US dollars, over the whole run."""
