"""Where each operand came from."""

from cotscope.diagnosis.copies import LONG, find_original, miscopy, same_role
from cotscope.diagnosis.ledger import MAX_TRACKED_OPERANDS, Ledger, Value, signature
from cotscope.diagnosis.numbers import is_rounding, magnitude, places_of
from cotscope.exact import Exact
from cotscope.read.tokens import Passage
from cotscope.read.tree import Node, evaluate

_RECENT = 6
_DIGIT_MEMORY = 40
"""A lone digit turns up everywhere, so it is linked only to a result this few values back."""


def trace_expression(
    ledger: Ledger,
    passage: Passage,
    node: Node,
    *,
    previous: Value | None = None,
    accusing: bool = True,
    whole: bool = False,
) -> Value | None:
    """Enter an expression with a source for each leaf. `whole` says that it stands for the whole problem."""
    leaves = node.leaves()
    written = node.value if node.value is not None else resolve(ledger, node, previous)
    if written is None:
        return None
    value = Value("expression", passage.span(node.first, node.last), written, node=node)
    if places := ledger.parts.get(signature(node, leaves)):
        value.inputs = next((inputs for inputs in places if not inputs[0].used), places[0])
        return ledger.add(value)
    sources: list[Value | None] = []
    taken: set[Value] = set()
    cover = 0
    for leaf in leaves:
        if leaf.form == "number":
            source, guessed = find_source(ledger, leaf, cover, taken)
            value.guessed |= guessed
        else:
            source = previous if leaf.form == "previous" else ledger.names[leaf.text]
        if source:
            cover |= source.cover
            taken.add(source)
        sources.append(source)
    accusing = accusing and not (_makes_round(node, leaves) and not ledger.tool_at(value.span))
    originals = same_role(ledger, node, leaves, sources, whole) if accusing else {}
    strays = sources.count(None)
    inputs = []
    for leaf, source in zip(leaves, sources, strict=True):
        original = originals.get(leaf)
        if source is None and original is None and accusing and not ledger.knows(written):
            original = find_original(ledger, leaf, taken, in_company=strays == 1)
        inputs.append(source if source and not original else _enter(ledger, passage, leaf, original))
    value.inputs = inputs
    return ledger.add(value)


def trace_number(ledger: Ledger, passage: Passage, leaf: Node, accusing: bool = True) -> Value:
    """Enter a number that stands alone."""
    source, _ = find_source(ledger, leaf, 0, set(), alone=True)
    if source is None:
        return _enter(ledger, passage, leaf, find_original(ledger, leaf, set()) if accusing else None)
    written = leaf.value or 0
    value = Value("copy", passage.span(leaf.first, leaf.last), written, leaf.digits, (source,))
    value.flipped = (written < 0) != (source.written < 0)
    if source.role == "expression":
        value.role = "result"
    return ledger.add(
        value, findable=value.role == "result" or magnitude(written) != magnitude(source.written)
    )


def resolve(ledger: Ledger, node: Node, previous: Value | None = None) -> Exact | None:
    """The value of an expression that holds names or an unsaid operand."""

    def leaf_value(leaf: Node) -> Exact | None:
        if leaf.form == "number":
            return leaf.value
        source = previous if leaf.form == "previous" else ledger.names.get(leaf.text)
        return None if source is None else source.written

    return evaluate(node, leaf_value)


def find_source(
    ledger: Ledger, leaf: Node, cover: int, taken: set[Value], alone: bool = False
) -> tuple[Value | None, bool]:
    """The likeliest source of a number, and whether another was as likely."""
    size = magnitude(leaf.value or 0)
    written = ledger.by_size.get(size, ())[: -_RECENT - 1 : -1]
    if len(leaf.digits) == 1:
        written = [value for value in written if len(ledger.values) - value.index < _DIGIT_MEMORY]
    if len(leaf.digits) > 2 and not any(value.tainted for value in written):
        # To reach a value again by a side road does not cut it off from the question.
        written = [value for value in written if value.grounded and value.role == "result"] or written
    if written and ledger.results and written[0] is ledger.results[-1] and written[0] not in taken:
        return written[0], False
    given = ledger.given_by_size.get(size, ())[:MAX_TRACKED_OPERANDS]
    if not written and not given:
        return ledger.implied.get(size) or _rounded_from(ledger, leaf), False
    worked = [value for value in written if value.role != "loose" and value.role != "expression"]
    free = [value for value in (*worked, *given) if not value.cover & cover and value not in taken]
    fresh = free if alone else [value for value in free if not value.used] or free
    if fresh:
        return fresh[0], any(value.cover != fresh[0].cover for value in fresh)
    pending = [value for value in written if value.role == "expression"]
    return [*pending, *worked, *given, *written][0], False


def _makes_round(node: Node, leaves: list[Node]) -> bool:
    """`3164 - 864` for `3164 - 874`: an operand was chosen to reach a round number."""
    is_short_sum = node.form == "sum" and len(leaves) == 2 and all(len(leaf.digits) < LONG for leaf in leaves)
    return is_short_sum and (node.value or 1) % 100 == 0 and (leaves[0].value or 0) % 100 != 0


def _rounded_from(ledger: Ledger, leaf: Node) -> Value | None:
    """A recent result of which this number shows fewer decimal places, or more."""
    size, places = magnitude(leaf.value or 0), places_of(leaf.digits)
    recent = [*ledger.values[-1:], *ledger.results[: -_RECENT - 1 : -1]]
    for value in recent if places else recent[:2]:
        if value.written.denominator != 1:
            is_rounded = value.digits and value.role == "result" and value.ideal != value.written
            fewest = min(places, places_of(value.digits)) if is_rounded else places
            if is_rounding(size, fewest, magnitude(value.written)):
                return value
    return None


def _enter(ledger: Ledger, passage: Passage, leaf: Node, original: Value | None) -> Value:
    value = Value("loose", passage.span(leaf.first, leaf.last), leaf.value or 0, leaf.digits)
    ledger.add(value, findable=len(leaf.digits) > 1 or original is not None)
    if original and not passage.is_cut_at(leaf.last.end):
        miscopy(
            ledger, value, original, inferred=len(leaf.digits) < 2 * LONG and not ledger.tool_at(value.span)
        )
    return value
