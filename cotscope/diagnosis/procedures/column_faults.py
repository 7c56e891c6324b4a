"""What is wrong with one column, given the carry that the model brought to it."""

from dataclasses import replace

from cotscope.diagnosis.procedures.verdicts import listed
from cotscope.diagnosis.procedures.worked import Worked
from cotscope.diagnosis.seam import Fault
from cotscope.read.procedures.small_sums import Term, value_of


def reading_fault(worked: Worked) -> Fault | None:
    """Digits that are not the column's own."""
    layout, column = worked.layout, worked.column
    if column.slipped:
        return _slip(worked)
    for position in range(column.position, column.through + 1, layout.width):
        used = layout.carry_used(column.terms, position, column.offsets)
        if used is None or (used not in (0, worked.carry_in) and not _could_be_carry(worked, used)):
            return _misread(worked, position)
    return None


def _could_be_carry(worked: Worked, spare: int) -> bool:
    """A term besides the column's digits may be a wrong carry, or a wrong digit in place of a zero."""
    column, rows = worked.column, len(worked.layout.rows)
    if worked.layout.operator != "+" or any(term.carried and term.value == spare for term in column.terms):
        return True
    return spare < rows and (len(column.terms) > rows or any(part.mentions_carry for part in column.parts))


def _misread(worked: Worked, position: int) -> Fault | None:
    layout, terms = worked.layout, worked.column.terms
    digits = layout.digits(position, worked.column.offsets)
    if worked.due == value_of(terms) and len(terms) < len(digits):
        # Some of the digits were added in the head.
        return None
    held = [*digits, layout.multiplier] if layout.operator == "*" else digits
    strange, missing = _differences(terms, held, worked.carry_in if layout.operator != "-" else 0)
    name = worked.name if position == worked.column.position else f"column {position + 1} from the right"
    holds = f"{name} holds {listed([str(digit) for digit in digits])}"
    if len(strange) == 1 and len(missing) == 1 and layout.operator != "-":
        which = "one" if held.count(missing[0]) > 1 else "the"
        sentence = f"{holds}, but {which} {missing[0]} was read as {strange[0].value}"
        fault = worked.fault("miscopy", strange[0].token, missing[0], sentence)
        fault.source = layout.spans[digits.index(missing[0]) if missing[0] in digits else 0]
        return fault
    if not strange and missing and layout.operator == "+":
        return _whole_step_fault(worked, "omission", held, f"{holds}, but {missing[0]} was left out")
    return _whole_step_fault(worked, "miscopy", held, f"{holds}, but {_expression(terms)} was worked")


def _differences(terms: list[Term], digits: list[int], carry: int) -> tuple[list[Term], list[int]]:
    """The terms that are neither a digit nor the carry, and the digits that are no term."""
    strange, missing = list(terms), []
    if len(terms) > len(digits) or any(term.carried for term in terms):
        carried = [term for term in terms if term.value == carry]
        strange = [term for term in terms if term is not max(carried, key=lambda t: t.carried, default=None)]
    # Of two equal terms, the one in the digit's own place is the one that was read rightly.
    in_place = list(strange) if len(strange) == len(digits) else []
    for place, digit in enumerate(digits):
        rivals = (term for term in (*in_place[place : place + 1], *strange) if term in strange)
        match = next((term for term in rivals if term.value == digit), None)
        if match is None:
            missing.append(digit)
        else:
            strange.remove(match)
    if len(terms) <= len(digits) and [term.value for term in strange] == [carry] and carry and any(missing):
        return [], missing
    return strange, missing


def _expression(terms: list[Term]) -> str:
    terms = terms[::-1] if terms[0].operator == "-" else terms
    return " ".join(f"{term.operator} {term.value}" for term in terms)[2:].replace("*", "×")


def _whole_step_fault(worked: Worked, kind: str, digits: list[int], sentence: str) -> Fault:
    terms = worked.column.parts[0].terms
    correct = f" {worked.layout.operator} ".replace("*", "×").join(map(str, digits))
    if worked.carry_in:
        correct += f" {'-' if worked.layout.operator == '-' else '+'} {worked.carry_in}"
    span = worked.passage.span(terms[0].token, terms[-1].token)
    return Fault(kind, span, sentence, _expression(worked.column.terms), correct)


def _slip(worked: Worked) -> Fault:
    """From this column on, the model reads digits to one side of the right ones."""
    column, layout, before = worked.column, worked.layout, worked.offsets_before
    slips = [
        now - then for now, then in zip(column.offsets, before or [0] * len(column.offsets), strict=True)
    ]
    digits = layout.digits(column.position, before)
    if len(set(slips)) > 1 or slips[0] % layout.width:
        which = "first" if slips[0] else "second"
        sentence = f"from {worked.name} on, the {which} operand is read out of line with the other"
        return _whole_step_fault(worked, "miscopy", digits, sentence)
    if slips[0] > 0:
        return _whole_step_fault(worked, "omission", digits, f"{worked.name} was skipped")
    sentence = f"earlier digits were worked again in place of {worked.name}"
    if column.position >= layout.length:
        sentence = "the leftmost column was worked a second time, with the carry that it gave"
        return replace(_whole_step_fault(worked, "repetition", digits, sentence), correct=None)
    return _whole_step_fault(worked, "repetition", digits, sentence)


def carry_in_fault(worked: Worked) -> Fault | None:
    """A carry that the column before did not give."""
    used = worked.carry_used
    if used in (None, 0, worked.carry_in, worked.layout.carry_into(worked.column.position)):
        return None
    sentence = f"{worked.name} takes a {worked.noun} of {used}, but the one due is {worked.carry_in}"
    matching = [term for term in worked.column.terms if term.value == used]
    if not matching:
        return _whole_step_fault(worked, "carry", worked.digits, sentence)
    term = max(reversed(matching), key=lambda term: term.carried)
    return worked.fault("carry", term.token, worked.carry_in, sentence)


def dropped_carry_fault(worked: Worked) -> Fault:
    sentence = f"the {worked.noun} of {worked.carry_in} into {worked.name} was dropped"
    terms, parts = worked.column.terms, worked.column.parts
    is_provided_for = len(terms) > len(worked.digits) or any(part.mentions_carry for part in parts)
    if worked.layout.operator == "+" and is_provided_for and worked.carry_in in worked.digits:
        # Either the carry or the digit that equals it is missing, and nothing says which.
        held = listed([str(digit) for digit in worked.digits])
        takes = f"{worked.name} holds {held} and takes a carry of {worked.carry_in}"
        sentence = f"{takes}, but {_expression(terms)} was worked"
    return _whole_step_fault(worked, "carry", worked.digits, sentence)


def arithmetic_fault(worked: Worked) -> Fault | None:
    pending = -worked.carry_in if worked.layout.operator == "-" else worked.carry_in
    for part in worked.column.parts:
        made = value_of(part.terms)
        unspoken = worked.carry_used == 0 and (part.mentions_carry or worked.carry_announced or made < 0)
        readings = {made, made + pending * unspoken}
        if part.announces_carry or made < 0:
            readings |= {reading % worked.layout.base for reading in readings}
        if worked.layout.operator == "*":
            readings.add(made * 10**worked.column.position)
        if part.result and part.result.value not in readings:
            sentence = f"in {worked.name}, {_expression(part.terms)} is {made}, not {part.result.text}"
            return worked.fault("arithmetic", part.result, made, sentence)
        due = made + pending
        if part.with_carry and part.with_carry.value not in (made, due, due + worked.layout.base * (due < 0)):
            sentence = (
                f"in {worked.name}, {made} and the {worked.noun} make {due}, not {part.with_carry.text}"
            )
            return worked.fault("carry", part.with_carry, due, sentence)
    return None


def writing_fault(worked: Worked) -> Fault | None:
    """A digit written, or a carry passed on, that the column's total does not give."""
    step, base, makes = worked.step, worked.layout.base, f"{worked.name} makes {worked.total}"
    carry, digit = divmod(worked.total, base)
    faults = []
    if step.written and worked.digit not in (digit, worked.due % base):
        sentence = f"{makes}, so {digit} is written, not {step.written.text}"
        faults.append(worked.fault("carry", step.written, digit, sentence))
    # `7, carry 1, so 8` speaks of the carry coming in, and `carry 10` of its worth.
    readings = (
        carry,
        worked.due // base,
        carry * base,
        worked.carry_in if worked.carry_used == 0 < worked.carry_in else carry,
    )
    if step.carry_out and worked.layout.operator != "-" and worked.carry_out not in readings:
        sentence = f"{makes}, so the carry is {carry}, not {step.carry_out.text}"
        faults.append(worked.fault("carry", step.carry_out, carry, sentence))
    return min(faults, key=lambda fault: fault.span, default=None)
