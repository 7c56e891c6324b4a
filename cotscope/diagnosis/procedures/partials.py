"""Long multiplication in prose: whether the partial products that were added are the ones needed.

Each product is an equation, and is checked as one. These faults leave every equation true.
"""

from collections import Counter
from dataclasses import dataclass

from cotscope.diagnosis.procedures.verdicts import accuse
from cotscope.diagnosis.seam import Fault, Report, Result, Work
from cotscope.exact import Exact, from_digits, to_text
from cotscope.read.procedures.cues import at, lead_in
from cotscope.read.procedures.products import Multiplication, Partial, read_multiplications
from cotscope.read.tokens import Passage, Token

_PLUS = ("+", "plus")


@dataclass(frozen=True, slots=True)
class _Added:
    """A partial product as it went into the sum."""

    partial: Partial
    token: Token
    multiplier: int
    """What the factor was in effect multiplied by, counting the zeros appended afterwards."""


def check_partials(work: Work, report: Report) -> None:
    question = work.question
    asked = question.operands if question.family == "multiply" else ()
    for passage in (passage for passage in work.passages if "*" in passage.words):
        answer = work.answer.value if work.answer and asked else None
        for multiplication in read_multiplications(passage.tokens, asked):
            stated = multiplication.stated.value if multiplication.stated else None
            result = stated if stated is not None else answer if multiplication.asked else None
            if isinstance(result, int) and result != multiplication.factor * multiplication.multiplier:
                _explain(passage, multiplication, result, report)
    if len(asked) == 2 and work.answer and not report.faults and all(map(str.isdigit, asked)):
        for passage in work.passages:
            if _check_left_out(passage, asked, work.answer.value, report):
                return


def _check_left_out(passage: Passage, asked: tuple[str, ...], answer: Exact | None, report: Report) -> bool:
    """However the partial products were reached: one is never added, and the answer is short by just that."""
    tokens = passage.tokens
    index = next((index for index, token in enumerate(tokens) if token.value == answer), None)
    if index is None or answer is None or not any(token.text in _PLUS for token in lead_in(tokens, index)):
        return False
    written = {token.value for token in tokens[:index]}
    added = {
        at(tokens, place + side).value
        for place in range(index)
        if tokens[place].text in _PLUS
        for side in (-1, 1)
    }
    for first, second in (asked, asked[::-1]):
        factor, truth = int(from_digits(first)), from_digits(first) * from_digits(second)
        part, rest = divmod(truth - answer, factor or 1)
        digits = to_text(part)
        is_part = not rest and 0 < len(digits) <= len(second) and len(digits.rstrip("0")) == 1
        if is_part and second[-len(digits)] == digits[0] and part * factor in written - added:
            sentence = f"the partial product for {digits} was left out"
            fault = Fault(
                "omission", passage.span(tokens[index]), sentence, tokens[index].text, to_text(truth)
            )
            report.results.append(Result(fault.span, answer, (accuse(report, fault),)))
            report.claimed += [passage.span(token) for token in tokens if token.value == answer]
            return True
    return False


def _explain(passage: Passage, multiplication: Multiplication, result: int, report: Report) -> None:
    total = next((token for token in multiplication.numbers if token.value == result), None)
    if total is None or any(not partial.holds for partial in multiplication.partials):
        return
    added = _as_added(multiplication, total)
    spare = sum(each.multiplier for each in added) * multiplication.factor - result
    unused = [each for each in added if spare and each.multiplier * multiplication.factor == spare]
    if spare and not unused:
        return
    fault = _fault(
        passage, multiplication, [each for each in added if not unused or each is not unused[0]], total
    )
    if fault is None:
        return
    accuse(report, fault)
    if fault.span != passage.span(total):
        fault.corrupted.append(passage.span(total))
    report.results.append(Result(passage.span(total), result, (fault,)))
    report.claimed += [passage.span(token) for token in multiplication.numbers if token.value == result]


def _as_added(multiplication: Multiplication, total: Token) -> list[_Added]:
    """Each partial product in the last form that it took before the total."""
    forms: dict[str, dict[str, Token]] = {}
    latest: dict[str, Token] = {}
    for token in multiplication.numbers:
        if token.start < total.start:
            seen = forms.setdefault(token.text.rstrip("0"), {})
            seen[token.text] = seen.pop(token.text, token)
            latest[token.text] = token
    added = []
    twins = Counter(partial.result.text.rstrip("0") for partial in multiplication.partials)
    for partial in {partial.part: partial for partial in multiplication.partials}.values():
        later = list(forms.get(partial.result.text.rstrip("0"), {}).values())
        token = later[-1] if later and twins[partial.result.text.rstrip("0")] == 1 else partial.result
        if token is partial.result and partial.part < 10:
            # The product of one digit is right as it stands. Only its use can lack the shift.
            token = latest.get(token.text, token)
        added.append(_Added(partial, token, int(token.value or 0) // multiplication.factor))
    return added


def _fault(
    passage: Passage, multiplication: Multiplication, added: list[_Added], total: Token
) -> Fault | None:
    digits = to_text(multiplication.multiplier)
    missing = [int(digit) * 10**shift for shift, digit in enumerate(digits[::-1]) if digit != "0"]
    strange = []
    for each in added:
        if each.multiplier in missing:
            missing.remove(each.multiplier)
        else:
            strange.append(each)
    if not missing or len(strange) > len(missing) or (not strange and len(missing) > len(added)):
        return None
    if not strange:
        sentence = f"the partial product for {to_text(missing[0])} was left out"
        correct = to_text(multiplication.factor * multiplication.multiplier)
        return Fault("omission", passage.span(total), sentence, total.text, correct)
    return _wrong_part(passage, multiplication, strange[0], missing)


def _wrong_part(
    passage: Passage, multiplication: Multiplication, wrong: _Added, missing: list[int]
) -> Fault | None:
    part, written = wrong.partial.multiplier, to_text(wrong.multiplier)
    if len(written.rstrip("0")) > 1 or wrong.partial.announced:
        return None
    if meant := next((each for each in missing if to_text(each)[0] == written[0]), None):
        sentence = f"the partial product for {to_text(meant)} was added as if it were for {written}"
        return Fault(
            "shift",
            passage.span(wrong.token),
            sentence,
            wrong.token.text,
            to_text(multiplication.factor * meant),
        )
    if meant := next((each for each in missing if len(to_text(each)) == len(written)), None):
        correct = to_text(meant)[: len(part.text)]
        sentence = f"the multiplier holds {correct} in this place, not {part.text}"
        return Fault("miscopy", passage.span(part), sentence, part.text, correct)
    return None
