"""The checkers of written procedures. Each adds to the report, before the general checks run."""

from collections.abc import Callable

from cotscope.diagnosis.procedures.bases import check_conversions
from cotscope.diagnosis.procedures.columns import check_columns
from cotscope.diagnosis.procedures.count_to import check_count_to
from cotscope.diagnosis.procedures.counting import check_counting
from cotscope.diagnosis.procedures.partials import check_partials
from cotscope.diagnosis.procedures.place_values import check_place_values
from cotscope.diagnosis.procedures.questions import recover_question
from cotscope.diagnosis.procedures.repeating import check_copy, check_recall
from cotscope.diagnosis.procedures.stacks import check_stacks
from cotscope.diagnosis.procedures.table_totals import check_table_totals
from cotscope.diagnosis.seam import Report, Work

__all__ = ["CHECKERS", "recover_question"]

CHECKERS: tuple[Callable[[Work, Report], None], ...] = (
    check_columns,
    check_place_values,
    check_stacks,
    check_table_totals,
    check_partials,
    check_conversions,
    check_counting,
    check_count_to,
    check_copy,
    check_recall,
)
