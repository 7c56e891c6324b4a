"""Where a reply gives its final answer."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from cotscope.exact import Exact
from cotscope.read import cues
from cotscope.read.clauses import Clause
from cotscope.read.numerals import how_often, in_full
from cotscope.read.tokens import Kind, Passage, Token
from cotscope.read.tree import Node

_EMPHATIC = frozenset({"final", "correct", "corrected", "actual", "right"})
_INTRODUCING = frozenset({":", "is", "=", "≈", "be", "\n", "-", "—"})
_BEFORE_INTRODUCING = frozenset(
    {"should", "must", "would", "will", "to", "the", "this", "problem", "question"}
)
_MOST_ANCHORS = 20


@dataclass(frozen=True, slots=True)
class Anchor:
    """The tokens that a marker such as `Answer:` or `\\boxed` points at."""

    start: int
    stop: int
    explicit: bool


def find_answer(
    passage: Passage, clauses: list[Clause], given: Collection[Exact], counting: bool = False
) -> Node | None:
    """The last marked answer, or else the reply's conclusion.

    `given` holds the question's own numbers. With `counting`, it asks how many times something occurs.
    """
    starts = [clause.start for clause in clauses]
    marked = anchors(passage)
    if len(passage.lines) > 1 and clauses and clauses[-1].node.form == "number" and _is_alone(clauses[-1]):
        # It outranks a passing mention, such as `the answer would be 12` further up.
        marked = [anchor for anchor in marked if anchor.explicit or anchor.stop == len(passage.tokens)]
    for anchor in marked:
        if counting and (node := how_often(passage.tokens[anchor.start : anchor.stop])):
            return node
        inside = clauses[bisect_left(starts, anchor.start) : bisect_left(starts, anchor.stop)]
        if node := _marked(passage, anchor, inside, given):
            return in_full(passage, node)
    if marked and marked[0].explicit and marked[0].start < marked[0].stop:
        return None
    if counting and passage.lines and (node := how_often(passage.lines[-1])):
        return node
    node = _conclusion(passage, clauses, given)
    return node and in_full(passage, node)


def _is_alone(clause: Clause) -> bool:
    """It is the whole of the last line."""
    return clause.passage.tokens[clause.start : clause.stop] == list(clause.passage.lines[-1])


def anchors(passage: Passage) -> list[Anchor]:
    """Explicit ones first, and the last of each sort first."""
    return sorted(_anchors(passage.tokens), key=lambda anchor: not anchor.explicit)


def _anchors(tokens: list[Token]) -> Iterator[Anchor]:
    box_stop, found = 0, 0
    for at in range(len(tokens) - 1, -1, -1):
        token, anchor = tokens[at], None
        if token.boxed:
            box_stop = box_stop or at + 1
            if at == 0 or not tokens[at - 1].boxed:
                anchor, box_stop = Anchor(at, box_stop, explicit=True), 0
        elif token.text == "<answer>":
            stop = next((to for to in range(at + 1, len(tokens)) if tokens[to].kind is Kind.TAG), len(tokens))
            anchor = Anchor(at + 1, stop, explicit=True)
        elif token.text in ("answer", "a", "#"):
            anchor = _after_word(tokens, at)
        if anchor:
            yield anchor
            if (found := found + 1) == _MOST_ANCHORS:
                return


def _after_word(tokens: list[Token], at: int) -> Anchor | None:
    before = tokens[at - 1] if at else None
    opens_line = before is None or before.kind in (Kind.NEWLINE, Kind.BULLET, Kind.TAG) or before.text in ".!"
    following = [token.text for token in tokens[at + 1 : at + 6]]
    if tokens[at].text == "#":
        is_mark = tokens[at].end - tokens[at].start == 1 and at + 2 == len(tokens)
        return Anchor(at + 1, at + 2, explicit=True) if is_mark else None
    if tokens[at].text == "a":
        if not (opens_line and following[:1] == [":"] and tokens[at].line == tokens[-1].line):
            return None
        return Anchor(at + 2, len(tokens), explicit=True)
    start = at + 1
    while start < min(len(tokens), at + 5) and tokens[start].text in _BEFORE_INTRODUCING:
        start += 1
    if start == len(tokens) or tokens[start].text not in _INTRODUCING:
        return None
    start += tokens[start].text != "-"
    while start < len(tokens) and tokens[start].text in ":\n":
        start += 1
    stop = start
    while stop < len(tokens) and tokens[stop].kind is not Kind.NEWLINE:
        stop += 1
    return Anchor(start, stop, opens_line or (before is not None and before.text in _EMPHATIC))


def _marked(passage: Passage, anchor: Anchor, clauses: list[Clause], given: Collection[Exact]) -> Node | None:
    tokens = passage.tokens[anchor.start : anchor.stop]
    if clauses and all(token.kind is not Kind.WORD for token in tokens[: clauses[0].start - anchor.start]):
        last = 0
        while last + 1 < len(clauses) and (tie := clauses[last + 1].tie) and tie.relation in _STATING:
            if _is_number(clauses[last].node) and clauses[last + 1].node.form != "number":
                break
            last += 1
        # `Answer: 4093 has 11 ones` opens with its subject.
        is_subject = clauses[0].node.value in given and len(clauses[0].node.digits) > 3
        rest = _outside_brackets(clauses[last + 1 :], tokens) if is_subject else []
        if node := _stated([clause for clause in rest if clause.node.value not in given], given, marked=True):
            return node
        if _is_number(clauses[last].node):
            return _signed(clauses[last])
    if node := _stated(_outside_brackets(clauses, tokens), given, marked=True):
        return node
    lone = [
        token for token in tokens[:4] if token.kind in (Kind.WORD, Kind.NUMBER) and token.value is not None
    ]
    return _lone(lone[0]) if lone and not clauses else None


_STATING = ("=", "≈", "note", "echo")


def _conclusion(passage: Passage, clauses: list[Clause], given: Collection[Exact]) -> Node | None:
    """The number that the last line with one comes to, passing over a closing check."""
    marks = [token.text for token in passage.tokens[-20:] if token.kind is Kind.NOTE]
    if marks[-1:] == ["<<"] or (passage.tokens and passage.tokens[-1].kind in (Kind.OPERATOR, Kind.RELATION)):
        return None  # The reply breaks off in the middle of a step.
    if clauses and clauses[0].node.form == "number" and _opens_with_answer(passage, clauses[0], given):
        return clauses[0].node
    lines = {line[0].line: line for line in passage.lines}
    checking = None
    for number, group in groupby(reversed(clauses), key=lambda clause: clause.node.last.line):
        line = lines.get(number, [])
        node = _stated(_outside_brackets(list(group)[::-1], line), given, marked=False)
        if node and (node.last.bold or cues.AFTERWORD.isdisjoint(token.text for token in line)):
            return node
        checking = checking or node
    if checking or not passage.lines:
        return checking
    words = [token for token in passage.lines[-1] if token.kind is Kind.WORD and token.value is not None]
    return _lone(words[0]) if len(words) == 1 and len(passage.tokens) < 20 else None


def _opens_with_answer(passage: Passage, first: Clause, given: Collection[Exact]) -> bool:
    """A number alone on the first line, and then an explanation."""
    lines = passage.lines
    is_alone = first.start == 0 and all(token.text == "." for token in first.after(2))
    return (
        is_alone and len(lines) > 1 and lines[1][0].text in cues.EXPLAINING and first.node.value not in given
    )


def _stated(clauses: list[Clause], given: Collection[Exact], marked: bool) -> Node | None:
    numbers = [clause for clause in clauses if _is_number(clause.node) and not _counts_digits(clause)]
    bold = [clause for clause in numbers if clause.node.last.bold and clause.node.value not in given]
    led = [clause for clause in numbers if _is_led(clause)]
    new = [clause for clause in numbers if clause.node.value not in given]
    alone = [clause for clause in numbers if marked or len(clause.before(3)) + len(clause.after(3)) < 2]
    if len(bold) == 1:
        return _signed(bold[0])
    if led and new and new[-1].start > led[-1].stop and _in_later_sentence(led[-1], new[-1]):
        return _signed(new[-1])
    chosen = led[-1:] or new[:1] or alone[:1]
    return _signed(chosen[0]) if chosen else None


def _in_later_sentence(earlier: Clause, later: Clause) -> bool:
    between = earlier.passage.tokens[earlier.stop : later.start]
    return any(token.text in cues.CONCLUDING for token in between)


def _is_led(clause: Clause) -> bool:
    if clause.tie and clause.tie.relation in _STATING:
        return True
    before = [token.text for token in clause.before(2) if token.text not in cues.ESTIMATE]
    return bool(before) and (before[0] in cues.RESULT_VERBS or before[0] in "=≈:")


def _counts_digits(clause: Clause) -> bool:
    return any(token.text in ("digits", "digit", "decimal", "significant") for token in clause.after(2))


def _outside_brackets(clauses: list[Clause], tokens: list[Token]) -> list[Clause]:
    depth, outside = 0, set()
    for token in tokens:
        if not depth:
            outside.add(token.start)
        depth = max(0, depth + (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE))
    return [clause for clause in clauses if clause.passage.tokens[clause.start].start in outside]


def _is_number(node: Node) -> bool:
    """A literal, a fraction, a percentage or scientific notation, but not a sum still to be done."""
    if node.form in ("number", "percent"):
        return True
    if node.form == "product" and len(node.parts) == 2 and node.value is not None:
        return node.signs[1] == "/" or node.parts[1].form == "power"
    is_mixed = node.form == "sum" and node.parts[-1].first.kind is Kind.NUMBER and node.parts[-1].value
    if is_mixed and node.parts[-1].first is not node.parts[-1].last and not node.parts[-1].parts:
        return True
    return node.form == "sum" and len(node.parts) == 1 and _is_number(node.parts[0])


def _signed(clause: Clause) -> Node:
    """`-$5` and `= - 5` are negative, where `- 5` may be an item in a list."""
    before = clause.before(2)
    if clause.dashed and before[0].kind is Kind.OPERATOR:
        gap = clause.passage.text[before[0].end : clause.node.first.start]
        if not gap.isspace() or len(before) < 2 or before[1].kind is not Kind.WORD:
            dashed, node = clause.dashed, clause.node
            return (
                dashed
                if node.parts
                else Node("number", dashed.first, node.last, dashed.value, text=f"-{node.text}")
            )
    return clause.node.parts[0] if clause.node.form == "percent" else clause.node


def _lone(token: Token) -> Node:
    return Node(
        "number",
        token,
        token,
        token.value,
        text=token.text if token.kind is Kind.NUMBER else str(token.value),
    )
