"""Column work laid out as a Markdown table, one row a column."""

from collections.abc import Iterator

from cotscope.analysis.claims.columns.labels import Label, labels_in, read_label
from cotscope.analysis.claims.columns.steps import CARRY, Operand, Step
from cotscope.analysis.text.patterns import Words, pattern
from cotscope.analysis.text.scanning import cues, whole
from cotscope.analysis.text.tokens import Token

_ROW = pattern(r"\| (?: [^\s]+ )++")
_CARRY = frozenset(CARRY.split("|"))
_LABEL = cues("column col position pos place step index i chunk group block")
_TOTAL = cues("sum total calculation addition")
_WRITTEN = cues("write written result output answer keep")


def read_table_steps(words: Words) -> Iterator[Step]:
    roles, line = list[str](), -2
    for row in _ROW.finditer(words.text):
        cells, opening = [list[Token]()], words.first(row)
        for token in words.matched(row)[1:]:
            if token.text == "|":
                cells.append([])
            else:
                cells[-1].append(token)
        if opening.line != line + 1:
            roles = _roles(cells)
        elif len(cells) == len(roles) and (step := _step(words, roles, cells)):
            yield step
        line = opening.line


def _roles(header: list[list[Token]]) -> list[str]:
    """What each cell holds; empty when this is no table of column work."""
    roles: list[str] = []
    for cell in header:
        said, is_summed = {token.text for token in cell}, "total" in roles or "written" in roles
        if said & _TOTAL and "total" not in roles and not said & _WRITTEN:
            roles.append("total")
        elif said & _CARRY and "+" not in said:
            roles.append("carry out" if "out" in said or (is_summed and "in" not in said) else "carry in")
        elif said & _WRITTEN or ("digit" in said and is_summed):
            roles.append("written")
        elif not roles and (said & _LABEL or said <= {"digit"}):
            roles.append("label")
        else:
            roles.append("other" if is_summed else "digit")
    return roles if "carry in" in roles or "carry out" in roles else []


def _step(words: Words, roles: list[str], cells: list[list[Token]]) -> Step | None:
    """A cell holds one term, several, a whole equation or a total."""
    terms, firsts, result = list[Operand](), dict[str, Token](), None
    for role, cell in zip(roles, cells, strict=True):
        numbers, said = [each for each in cell if whole(each) is not None], {each.text for each in cell}
        if not numbers or (said & {"-", "*"} and role != "label"):
            continue
        firsts.setdefault(role, numbers[0])
        if role in ("digit", "carry in", "total") and result is None:
            if "=" in said or (role == "total" and "+" not in said):
                result = numbers.pop()
            held = [Operand(each, int(each.text), carried=role == "carry in") for each in numbers]
            terms = held if len(held) > 1 and (result or role == "total") else terms + held
    written, carry = firsts.get("written"), firsts.get("carry out")
    if len(terms) < 2 or not (result or written):
        return None
    heading = Words(words.passage, cells[0] if roles[0] == "label" else [])
    label = read_label(heading, list(labels_in(heading, 0, len(heading.text))))
    if len(heading.tokens) == 1 and "label" in firsts:
        label = Label(number=whole(firsts["label"]))
    return Step(terms, label, result, None, written, carry, mentions_carry=True, announces_carry=bool(carry))
