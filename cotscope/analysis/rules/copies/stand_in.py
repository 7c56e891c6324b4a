from collections.abc import Iterator

from rapidfuzz.distance import OSA

from cotscope.analysis.claims.claim import vetoes
from cotscope.analysis.facts import Facts
from cotscope.analysis.flow.build import flow
from cotscope.analysis.flow.graph import Flow, Value
from cotscope.analysis.flow.replay import replay, worth
from cotscope.analysis.flow.residual import Residual
from cotscope.analysis.rules.rule import Candidate, Example, rule
from cotscope.analysis.rules.wording import miscalculation, miscopy
from cotscope.analysis.text.numbers import is_piece, is_rounder, magnitude, significant
from cotscope.analysis.text.quoting import named, spelt

_MOST_TRIALS = 40
_LONGEST_REPLAY = 2_000


@rule(
    "stand-in",
    kind="miscopy",
    faulty=Example("What is 17 + 25 + 8?", "17 + 25 = 42\n24 + 8 = 32\nAnswer: 32"),
    innocent=Example("What is 17 + 25 + 8?", "25 + 8 = 33\n33 + 17 = 50\nAnswer: 50"),
    residual=True,
    specificity=3,
)
def check(facts: Facts, residual: Residual) -> Iterator[Candidate]:
    """An unexplained number stands in for a value that was never used, and restoring that mends the total.

    A short number resembles others by chance, so only the replay can show its miscopy.
    """
    graph, total = flow(facts), residual.total
    ancestry = total.ancestry()
    unexplained = [each for each in ancestry if each.role == "loose" and each not in residual.mended]
    unexplained = [each for each in unexplained if each.clause and each.span not in vetoes(facts)]
    if not unexplained or total.role == "loose" or len(ancestry) > _LONGEST_REPLAY:
        return
    reached, missing = set(ancestry), graph.everything & ~total.cover
    unused = [
        each for each in graph.values if each not in reached and each.role in ("given", "result", "implied")
    ]
    trials = [
        (unexplained[0], each)
        for each in reversed(unused)
        if len(unexplained) == 1 and missing and each.cover == missing != graph.everything
        if not is_piece(unexplained[0].digits, each.digits)
    ]
    for copy in unexplained[:_MOST_TRIALS]:
        before = [each for each in unused if each.index < copy.index][-_MOST_TRIALS:]
        trials += [(copy, each) for each in before if _is_alike(graph, copy, each)]
    for copy, original in trials[:_MOST_TRIALS]:
        due = residual.worth(original)
        if due is None or original.index > copy.index or is_rounder(copy.digits, original.number):
            continue
        due = -due if (copy.number < 0) != (original.number < 0) else due
        mends = {each: number for each, number in residual.mended.items() if each.is_false} | {copy: due}
        if residual.is_met(worth(total, replay(ancestry, mends))):
            if original.role == "implied" and original.node:
                step = f"{named(original.node)} in the question"
                yield miscalculation(copy, due, step, spelt(original.node), original)
            else:
                yield miscopy(graph, copy, original)
            return


def _is_alike(graph: Flow, copy: Value, original: Value) -> bool:
    if min(len(copy.digits), len(original.digits)) < 2:
        return False
    if not graph.everything:
        # In a problem of its own making a model counts on by one, and tries other values.
        is_short = min(len(significant(copy.digits)), len(significant(original.digits))) < 3
        is_chosen = magnitude(copy.size - original.size) <= 1
        if is_short or is_chosen or original.used or copy.span not in graph.operand_of:
            return False
    return OSA.distance(copy.digits, original.digits, score_cutoff=2) <= 1 + len(copy.digits) // 6
