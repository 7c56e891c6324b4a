"""What every fault in one column shares: how firmly the column is placed, and where it leads."""

from dataclasses import replace

from cotscope.analysis.claims.columns.column import Column
from cotscope.analysis.claims.columns.passes import Pass, passes
from cotscope.analysis.claims.columns.steps import spelt
from cotscope.analysis.facts import Facts, fact
from cotscope.analysis.rules.rule import Candidate
from cotscope.analysis.text import lexicon
from cotscope.analysis.text.passage import reading_order
from cotscope.analysis.text.tokens import Token
from cotscope.exact import to_text
from cotscope.trace import Span

SUM = "What is 478 + 356?"
SOUND = "Ones: 8 + 6 = 14, carry 1\nTens: 7 + 5 + 1 = 13, carry 1\nHundreds: 4 + 3 + 1 = 8\nAnswer: 834"


def at_token(each: Pass, token: Token, correct: int, sentence: str) -> Candidate:
    written = "0" if token.value is None else token.text
    return Candidate(each.passage.span(token), sentence, written, to_text(correct))


def at_terms(each: Pass, column: Column, sentence: str) -> Candidate:
    terms, layout = column.parts[0].terms, column.layout
    correct = " + ".join(map(str, column.digits)) + f" × {layout.multiplier}" * layout.is_product
    correct += f" + {column.carry_in}" if column.carry_in else ""
    return Candidate(
        each.passage.span(terms[0].token, terms[-1].token), sentence, spelt(column.terms), correct
    )


def in_column(facts: Facts, each: Pass, column: Column, fault: Candidate, is_plain: bool) -> Candidate:
    """`is_plain`: if this is the column that it seems to be, the step can be read in no other way."""
    is_firm, again = is_plain and _is_pinned(each, column), _reworked(each, column)
    joined = each.results if each.shows(column) else ()
    return replace(
        fault,
        read_as=f"{column.name}: {spelt(column.terms)} = {column.total}",
        # A small total recurs by chance, so only the joined number shows that it was used.
        strength="firm" if is_firm else "inferred" if joined or again else "material",
        within=each.passage.span(column.step.last),
        carried_to=joined,
        mended=each.mended(column),
        taken_back=again or (_superseded(facts, each) if is_firm or joined else None),
    )


def _is_pinned(each: Pass, column: Column) -> bool:
    """Its label or the next column places it, and the pass had kept to its operands until then."""
    following = each.standing.get(column.position + each.layout.width)
    goes_on = following is not None and following.carry_used is not None and following.start > column.start
    is_first_misfit = not each.misfits or each.misfits[0].start >= column.start
    return column.certain and (column.is_labelled or goes_on) and is_first_misfit and each.run.is_set_out


def _reworked(each: Pass, column: Column) -> Span | None:
    """The column is worked again to another digit: after a word such as `wait`, or after the next one."""
    again, following = each.standing[column.position], each.standing.get(column.position + each.layout.width)
    if again.digit == column.digit or not each.holds(again):
        return None
    went_on = following is not None and column.start < following.start < again.start
    hesitates = lexicon.RETRACTION.search(each.passage.text, column.start, again.start)
    return each.span(again) if went_on or hesitates else None


@fact
def _last_passes(facts: Facts) -> dict[int, Pass]:
    """By their true result, of those that come to one."""
    return {each.layout.truth: each for each in passes(facts) if each.joined}


def _superseded(facts: Facts, each: Pass) -> Span | None:
    """Where the true result is reached after all: by a later pass, or as the answer."""
    layout, answer, last = each.layout, facts.grade.answer, _last_passes(facts).get(each.layout.truth)
    span = answer.span if answer and answer.value == layout.unscaled(layout.truth) else None
    span = last.joined.span if last and last.joined and last.ends_right else span
    return span if span and reading_order(span) > reading_order(each.span(each.columns[0])) else None
