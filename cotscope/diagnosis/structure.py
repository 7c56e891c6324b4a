"""Faults in how right steps were put together: a sign lost, a term left out or used twice, a false rewrite.

Each value knows which of the question's operands went into it, so it can be held against that part of the
question. This is done only when the faults found so far do not explain a wrong answer.
"""

from cotscope.diagnosis.ledger import Ledger, Value, as_used
from cotscope.diagnosis.numbers import magnitude, quoted, shown_like
from cotscope.diagnosis.seam import Fault
from cotscope.exact import Exact
from cotscope.read.tree import Node, branch, evaluate
from cotscope.trace import Span

_MOST_STEPS = 500
_TELLING_LEAVES = 4


def check_structure(ledger: Ledger, answer: Value, plans: dict[str, Span]) -> None:
    asked = ledger.question.expression
    if asked is None or asked.value is None or not ledger.everything:
        return
    ancestry = answer.ancestry()
    # A step that is written twice, as in the thinking and then the reply, is blamed where it came first.
    reaching = {
        (value.cover, value.written) for value in ancestry if value.role == "expression" and value.grounded
    }
    expressions = [value for value in ledger.values if value.role == "expression"]
    for value in expressions[:_MOST_STEPS]:
        reaches = value.grounded and (value.cover, value.written) in reaching
        # A rewrite is often only displayed, and then worked piece by piece. One that the answer does not
        # bear out may be a supposition.
        is_followed = _is_rewrite(ledger, value) and value.ideal in (answer.ideal, answer.written)
        if (reaches or is_followed) and _check_step(ledger, asked, value, reaches, plans):
            return
    if answer.ideal is None or not any(value.role in ("result", "tool") for value in ancestry):
        return
    if not answer.grounded:
        _check_repetition(ledger, asked, answer, ancestry)
    elif answer.cover != ledger.everything:
        _check_omission(ledger, asked, answer, ancestry)
    elif answer.ideal == -asked.value:
        _check_final_sign(ledger, asked, answer, ancestry)


def _is_rewrite(ledger: Ledger, value: Value) -> bool:
    """The whole problem written out again. It may name an operand twice, as a factor that is distributed."""
    if value.cover != ledger.everything or len(value.inputs) < 3:
        return False
    is_sourced = all(source.grounded and source.cover != value.cover for source in value.inputs)
    return value.grounded or (is_sourced and len(value.inputs) > _TELLING_LEAVES)


def _check_step(ledger: Ledger, asked: Node, value: Value, reaches: bool, plans: dict[str, Span]) -> bool:
    worth = _worth(ledger, asked, value.cover)
    if worth is None and reaches and _breaks_precedence(ledger, asked, value):
        fault = Fault(
            "rewrite", value.span, "this adds or subtracts before the question's product is worked out"
        )
        _record(ledger, value, fault, None)
        return True
    if (
        worth is None
        or value.ideal is None
        or value.node is None
        or magnitude(value.ideal) == magnitude(worth)
    ):
        return False
    is_whole = value.cover == ledger.everything
    if any(source.guessed for source in value.ancestry()) and not (
        is_whole and len(value.inputs) >= _TELLING_LEAVES
    ):
        return False
    if value.dashed is not None and magnitude(value.dashed) == magnitude(worth):
        return False
    if (plan := plans.get(value.node.spelling())) is not None:
        fault = Fault("rewrite", plan, "this outline is not the expression that the question asks for")
    elif leaf := _reversed_leaf(value, worth):
        fault = _sign_fault(value, leaf)
        fault.span = _first_missigned(ledger, asked, value, *leaf) or fault.span
    else:
        fault = Fault("rewrite", value.span, "this is not the calculation that the question asks for")
    if fault.kind == "rewrite":
        fault.source = ledger.question.passage.span(asked.first, asked.last)
        ours, theirs = shown_like(value.ideal), shown_like(worth)
        if quoted(ours + theirs) == ours + theirs:
            fault.sentence += f": it comes to {ours}, not {theirs}"
    _record(ledger, value, fault, worth)
    fault.reaches_answer = True
    return True


def _breaks_precedence(ledger: Ledger, asked: Node, value: Value) -> bool:
    """`20 + 30` in `20 + 30 × 4`: a whole term is joined to one factor of its neighbour."""
    if value.node is None or value.node.form != "sum" or any(source.guessed for source in value.ancestry()):
        return False
    covers = {source.cover for source in value.inputs}
    for node in asked.branches():
        terms = {ledger.covers[part] for part in node.parts} if node.form == "sum" else set()
        factors = {
            ledger.covers[inner]
            for part in node.parts
            if part.form == "product"
            for inner in part.parts
            if magnitude(inner.value or 0) != magnitude(part.value or 0)
        }
        if covers & terms and covers & factors:
            return True
    return False


def _worth(ledger: Ledger, node: Node, cover: int) -> Exact | None:
    """What these operands come to in the question, if they form a part of it or some terms of one."""
    if ledger.covers[node] == cover:
        return node.value
    for part in node.parts:
        if ledger.covers[part] & cover == cover:
            return _worth(ledger, part, cover)
    touched = [at for at, part in enumerate(node.parts) if ledger.covers[part] & cover]
    if any(ledger.covers[node.parts[at]] & ~cover for at in touched):
        return None
    signs = [node.signs[at] for at in touched]
    if node.form != "sum" and (signs[0] != "*" or not set(node.signs) <= {"*", "/"}):
        return None
    return branch(node.form, [node.parts[at] for at in touched], signs, node.first, node.last).value


def _reversed_leaf(value: Value, worth: Exact) -> tuple[Node, Value] | None:
    """The one operand whose other sign would make the step right, as its source has it if possible."""
    if value.node is None:
        return None
    sources = dict(zip(value.node.leaves(), value.inputs, strict=True))
    mended = {leaf: as_used(leaf, source) or 0 for leaf, source in sources.items()}
    fitting = []
    for leaf, source in sources.items():
        result = evaluate(value.node, (mended | {leaf: -mended[leaf]}).get)
        if leaf.form == "number" and result is not None and magnitude(result) == magnitude(worth):
            kept_sign = (leaf.value or 0) * source.written > 0
            fitting.append((result != worth, kept_sign, leaf.first.start, leaf, source))
    return min(fitting)[3:] if fitting else None


def _first_missigned(ledger: Ledger, asked: Node, step: Value, leaf: Node, source: Value) -> Span | None:
    """`… so that term is -27`: the step may only copy a minus that was added in words."""
    worth = _worth(ledger, asked, source.cover)
    if worth is None or worth <= 0 or leaf.value != -worth or source.written < 0:
        return None
    between = ledger.values[source.index : step.index]
    return next((value.span for value in between if source in value.inputs and value.text == leaf.text), None)


def _sign_fault(value: Value, found: tuple[Node, Value]) -> Fault:
    leaf, source = found
    span = Span(value.span.message, value.span.field, leaf.first.start, leaf.last.end)
    correct = leaf.digits if leaf.text[0] == "-" else f"-{leaf.text}"
    sentence = f"the term with {quoted(leaf.digits)} has the wrong sign"
    return Fault("sign", span, sentence, leaf.text, correct, source.span)


def _check_omission(ledger: Ledger, asked: Node, answer: Value, ancestry: list[Value]) -> None:
    missing = ledger.everything & ~answer.cover
    rest = _without(ledger, asked, missing)
    left_out = [value for value in ledger.given if value.cover & missing]
    if rest is None or rest.value != answer.ideal or len(left_out) > max(2, len(ledger.given) // 2):
        return
    steps = [value for value in ancestry if value.role == "expression"]
    skipping = [value for value in steps if 0 != _gaps(value.cover) == _gaps(value.cover) & missing]
    brackets = [
        ledger.covers[node] for node in asked.branches()[:-1] if ledger.covers[node] & missing == missing
    ]
    groups = _groups_by_sign(ledger, asked)
    if any(value.cover in groups and len(value.inputs) > 1 for value in steps):
        brackets += groups
    skipping += [value for value in steps if value.cover | missing in brackets and len(value.inputs) > 1]
    skipping.sort(key=lambda value: value.index)
    sent = [value for value in ancestry if ledger.tool_at(value.span) and value.role != "tool"]
    stops_early = missing > answer.cover and not _gaps(answer.cover)
    value = _first_twin(ledger, [*skipping, *sent[-1:], *([] if stops_early else steps[-1:]), answer][0])
    terms = (
        " and ".join(quoted(term.digits) for term in left_out)
        if len(left_out) < 3
        else f"{len(left_out)} terms"
    )
    sentence = f"{terms} in the question {'was' if len(left_out) == 1 else 'were'} left out"
    fault = Fault("omission", value.span, sentence, source=left_out[0].span)
    fault.mends_answer = not answer.tainted
    _record(ledger, value, fault, None)


def _first_twin(ledger: Ledger, step: Value) -> Value:
    """The same step where it was first written. Of a tool call, the call itself is blamed."""
    if step.role != "expression" or ledger.tool_at(step.span):
        return step
    key = (step.role, step.cover, step.written)
    return next(value for value in ledger.values if (value.role, value.cover, value.written) == key)


def _groups_by_sign(ledger: Ledger, asked: Node) -> list[int]:
    """The covers of a sum's positive terms and of its negative ones, which are often added apart."""
    groups = {True: 0, False: 0}
    for sign, part in zip(asked.signs, asked.parts, strict=True) if asked.form == "sum" else ():
        groups[(sign == "-") == ((part.value or 0) < 0)] |= ledger.covers[part]
    return list(groups.values()) if all(groups.values()) else []


def _gaps(cover: int) -> int:
    """The operands between its first and its last that a cover lacks."""
    return (1 << cover.bit_length()) - (cover & -cover) & ~cover


def _without(ledger: Ledger, node: Node, missing: int) -> Node | None:
    if not node.parts:
        return node
    kept = [at for at, part in enumerate(node.parts) if ledger.covers[part] & ~missing]
    parts = [part for at in kept if (part := _without(ledger, node.parts[at], missing))]
    if not parts or (node.form not in ("sum", "product") and len(parts) < len(node.parts)):
        return None
    if len(parts) < len(kept):
        return None
    return branch(node.form, parts, [node.signs[at] for at in kept], node.first, node.last)


def _check_repetition(ledger: Ledger, asked: Node, answer: Value, ancestry: list[Value]) -> None:
    if (
        asked.form != "sum"
        or answer.cover != ledger.everything
        or any(value.role == "loose" for value in ancestry)
    ):
        return
    excess = magnitude((answer.ideal or 0) - (asked.value or 0))
    for value in ancestry:
        cover = 0
        for source in value.inputs if value.role == "expression" else ():
            if source.cover & cover and source.role == "given" and magnitude(source.written) == excess:
                fault = Fault(
                    "repetition", value.span, f"{quoted(source.digits)} is used twice", source=source.span
                )
                fault.mends_answer = not answer.tainted
                _record(ledger, value, fault, None)
                return
            cover |= source.cover


def _check_final_sign(ledger: Ledger, asked: Node, answer: Value, ancestry: list[Value]) -> None:
    """Every operand was used once, and only the sign is wrong."""
    truth = asked.value or 0
    whole = [value for value in ancestry if value.cover == ledger.everything and value.role != "implied"]
    last_right = max((value.index for value in whole if value.ideal == truth), default=None)
    # A bracket that the question negates may rightly come to this, with its minus still to be applied.
    is_inner = any(ledger.covers[part] == answer.cover and part.value == -truth for part in asked.branches())
    if last_right is not None:
        value = next(value for value in whole if value.index > last_right)
        copies = [
            each
            for each in ledger.values[last_right : value.index]
            if each.role == "copy" and each.written == -truth
        ]
        value = copies[0] if copies and value.role == "copy" else value
    else:
        value = next((value for value in whole if len(value.inputs) > 2 and not is_inner), answer)
    if leaf := _reversed_leaf(value, truth):
        _record(ledger, value, _sign_fault(value, leaf), truth)
    elif value.digits:
        source = value.inputs[0].span if value.inputs else None
        correct = value.digits if value.written < 0 else f"-{value.digits}"
        fault = Fault("sign", value.span, "the result has the wrong sign", value.text, correct, source)
        _record(ledger, value, fault, truth)
        fault.reaches_answer = fault.mends_answer = value not in ancestry or None


def _record(ledger: Ledger, value: Value, fault: Fault, worth: Exact | None) -> None:
    if value.fault is not None:
        value.holds += (value.fault,)
    value.pinned = worth
    ledger.accuse(value, fault)
    for twin in ledger.values[value.index + 1 :] if value.role == "expression" else ():
        if (twin.role, twin.cover, twin.written) == (value.role, value.cover, value.written):
            twin.holds, twin.pinned = (*twin.holds, fault), worth
    ledger.replay(value)
