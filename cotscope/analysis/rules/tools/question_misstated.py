import re
from collections.abc import Iterator
from dataclasses import replace

from cotscope.analysis.claims.tools.requests import requests
from cotscope.analysis.claims.tools.restatements import Restatement, restatements
from cotscope.analysis.facts import Facts
from cotscope.analysis.rules.rule import Candidate, rule
from cotscope.analysis.rules.tools.changes import aftermath
from cotscope.analysis.rules.tools.examples import calculated
from cotscope.analysis.text.numbers import quoted, shown_like

_MOST_SIGNS = 100


@rule(
    "call-misstates-question",
    kind="omission",
    faulty=calculated("What is 412 + 977 + 135 + 868?", "412 + 977 + 868", "2257"),
    innocent=calculated("What is 412 + 977 + 135 + 868?", "412 + 977 + 868", "2257", "2392"),
)
def check(facts: Facts) -> Iterator[Candidate]:
    """The call that gave the answer leaves out or repeats a term of the question, or changes an operator."""
    for restated in restatements(facts):
        returned, question = requests(facts)[restated.call].returned, facts.question
        if not (restated.whole and returned and facts.grade.outcome == "wrong"):
            continue
        if (value := restated.formula.value) is not None and (fault := _fault(facts, restated)):
            kind, sentence = fault
            yield Candidate(
                restated.span,
                sentence,
                shown_like(value),
                question.truth,
                restated.missing[0].span if restated.missing else question.span,
                f"{restated.formula}, meant as the whole question",
                kind=kind,
                carried_to=(returned.span,),
                mended=question.value,
                aftermath="" if restated.call.code else aftermath(restated.call),
            )


def _fault(facts: Facts, restated: Restatement) -> tuple[str, str] | None:
    missing, extra, noun = restated.missing, restated.extra, restated.call.noun
    if missing and not extra:
        what = quoted(missing[0].text) if len(missing) == 1 else f"{len(missing):,} of the question's numbers"
        return "omission", f"{what} did not reach the {noun}"
    if missing or not {each.text for each in extra} <= {text for text, _ in facts.question.numbers}:
        return None
    if extra:
        return "repetition", f"{quoted(extra[0].text)} went into the {noun} once too often"
    if _is_one_sign_off(facts, restated):
        return "sign", f"a sign changed on the question's way into the {noun}"
    value, due = (
        quoted(shown_like(restated.formula.value or 0)),
        quoted(shown_like(facts.question.value or 0)),
    )
    return "rewrite", f"the {noun} combines the question's numbers so as to give {value}, not {due}"


def _is_one_sign_off(facts: Facts, restated: Restatement) -> bool:
    """With the same brackets: another grouping can come to the same as a changed sign by chance."""
    formula = restated.formula
    template = formula.template
    if re.sub("[^()]", "", template) != re.sub("[^()]", "", facts.question.expression or ""):
        return False
    flipped = (
        template[: sign.start()] + ("+" if sign[0] == "-" else "-") + template[sign.end() :]
        for sign in list(re.finditer("[+-]", template))[:_MOST_SIGNS]
    )
    return any(replace(formula, template=each).value == facts.question.value for each in flipped)
