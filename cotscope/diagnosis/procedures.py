"""The checkers of written procedures. Each adds to the report, before the general checks run."""

from collections.abc import Callable

from cotscope.diagnosis.seam import Report, Work

CHECKERS: tuple[Callable[[Work, Report], None], ...] = ()
