"""The column at which a pass that began soundly first leaves its operands.

What follows may be muddled, cut off or abandoned. The sound columns before it still show what was meant.
"""

from cotscope.diagnosis.procedures.runs import Run, named_position
from cotscope.diagnosis.procedures.worked import Worked

_FEWEST_SOUND = 2
_MOST_STRANGE = 2
"""The misread digit and a carry. A sum of many digits holds one of any column's by chance."""


def find_departure(run: Run, worked: list[Worked]) -> Worked | None:
    if not run.is_set_out or run.lost or run.layout.width > 1:
        return None
    if run.opens_astray:
        return worked[0]
    for index, each in enumerate(worked):
        if each.carry_used is None or each.column.slipped:
            is_placed = _is_in_turn(each, worked[:index]) and _is_confirmed(
                each, worked[index + 1 : index + 2]
            )
            is_enclosed = _is_in_turn(each, worked[:index]) and _is_enclosed(each, worked)
            return each if is_enclosed or (is_placed and _shares_a_digit(each)) else None
    return None


def _is_in_turn(worked: Worked, before: list[Worked]) -> bool:
    # Columns of zeros fit too many operands to show which are meant.
    telling = {each.column.position for each in before if any(each.digits)}
    unbroken = {each.column.position for each in before} == set(range(worked.column.position))
    is_clear = not (worked.column.parts[0].after_elision or any(map(_is_misnamed, before)))
    return unbroken and is_clear and len(telling) >= _FEWEST_SOUND


def _is_misnamed(worked: Worked) -> bool:
    """The model's names for the columns lag behind. A name that is ahead may be the lender's."""
    named = named_position(worked.column.parts[0].label, worked.layout)
    return named is not None and named < worked.column.position


def _is_confirmed(worked: Worked, following: list[Worked]) -> bool:
    """By its label or by the next column. Other sums often follow a pass that is broken off."""
    column = worked.column
    if column.position >= worked.layout.length:
        return column.slipped
    goes_on = any(
        each.carry_used is not None and each.column.position == column.position + 1 for each in following
    )
    return column.certain and (worked.is_labelled or goes_on)


def _is_enclosed(suspect: Worked, worked: list[Worked]) -> bool:
    """A subtraction has one step for each column and ends on its own digits, so each step's place is known.

    A step that takes away a digit of its column, or its outcome, may be another way to work it.
    """
    layout, last = suspect.layout, worked[-1]
    if layout.operator != "-" or [each.column.position for each in worked] != list(range(layout.length)):
        return False
    (top, bottom), due = suspect.digits, suspect.due % layout.base
    is_foreign = {top, (top - 1) % 10, bottom, bottom + 1, due}.isdisjoint(suspect.column.parts[0].taken)
    ends_in_place = last.carry_used is not None and all(last.digits) and not last.column.offsets
    return is_foreign and ends_in_place and suspect.digit != due


def _shares_a_digit(worked: Worked) -> bool:
    column, layout = worked.column, worked.layout
    digits = layout.digits(column.position, column.offsets if column.position >= layout.length else ())
    if layout.operator == "-":
        tops = {term.value % layout.base for term in column.terms if term.operator == "+"}
        return (digits[0] - worked.carry_in) % layout.base in tops or digits[1] in column.parts[0].taken
    held = [layout.multiplier] if layout.operator == "*" else digits
    read = [term.value in held for term in column.terms if not term.carried]
    return any(read) and read.count(False) <= _MOST_STRANGE
