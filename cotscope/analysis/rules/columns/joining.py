"""Columns that are put together into another number."""

from collections.abc import Iterator

from cotscope.align import is_near
from cotscope.analysis.claims.columns.passes import passes
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.columns.proposal import SOUND, SUM
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.text.numbers import quoted
from cotscope.exact import to_text


@rule(
    "column-joining",
    kind="assembly",
    faulty=Example(SUM, SOUND.replace("834", "843")),
    innocent=Example(SUM, SOUND.replace("Answer:", "From the right the digits are 4, 3, 8, which is")),
    specificity=6,
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The number that a pass of columns is joined into is not the one that their digits make."""
    for each in passes(facts):
        joined, layout = each.joined, each.layout
        if joined is None or not each.is_accountable or joined.value in (each.written, layout.truth):
            continue
        text, made = joined.text, layout.unscaled(each.written)
        kind, sentence = "assembly", f"the columns' digits make {quoted(to_text(made))}, not {quoted(text)}"
        if joined.value == sum(column.total * 10**at for at, column in each.standing.items()) > each.written:
            kind, sentence = (
                "carry",
                "the carries were added twice: in their columns, and again at the end",
            )
        is_nearly_theirs = not each.misfits and is_near(to_text(made), text)
        digits = ", ".join(str(each.standing[position].digit) for position in sorted(each.standing))
        yield Candidate(
            joined.span,
            sentence,
            text,
            to_text(made),
            read_as=f"columns that write {digits} from the right, joined as {text}",
            strength="firm" if joined.is_announced or is_nearly_theirs else "inferred",
            kind=kind,
            within=joined.span,
            carried_to=each.results,
            mended=made,
        )
