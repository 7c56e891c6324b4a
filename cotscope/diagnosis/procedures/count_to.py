"""Counting from 1 to n: the first skip, repeat or derailment."""

from dataclasses import replace

from cotscope.diagnosis.procedures.verdicts import accept, accuse
from cotscope.diagnosis.seam import Answer, Fault, Report, Work
from cotscope.read.procedures.sequences import Item, Listing, read_listings
from cotscope.read.tokens import Passage

_CONFIRMING = 2
"""How many numbers must follow on from a jump for it to be a skip or a repeat, not one wrong number."""


def check_count_to(work: Work, report: Report) -> None:
    if work.question.family != "count-to":
        return
    last = int(work.question.operands[0])
    for passage in work.passages:
        if passage.tokens:
            report.claimed.append(passage.span(passage.tokens[0], passage.tokens[-1]))
    spoken = [passage for passage in work.passages if not passage.thinking]
    listing = _count_offered(spoken[-1], last) if spoken else None
    if listing is None:
        return
    items, cut = listing.items, spoken[-1].cut
    report.answer = Answer(
        " ".join(item.text for item in items), replace(items[0].span, end=items[-1].span.end)
    )
    items = items[:-1] if cut else items
    right = next(
        (index for index, item in enumerate(items) if item.text != str(index + 1) or index >= last),
        len(items),
    )
    for item in items[:right]:
        accept(report, item.span, item.text)
    if right < len(items):
        fault = _departure(items, right, last)
    elif right < last and not cut:
        report.steps.pop()
        fault = Fault(
            "omission", items[-1].span, f"the count stops at {right}, short of {last}", str(right), str(last)
        )
    else:
        return
    fault.reaches_answer, fault.corrected = True, False
    accuse(report, fault)


def _count_offered(passage: Passage, last: int) -> Listing | None:
    """The list marked as the answer, or else the last of the longest. `Answer: 50` only closes a count."""
    listings = [listing for listing in read_listings(passage) if len(listing.items) >= min(3, last)]
    for listing in listings:
        # "from 1 to 50: 1, 2, 3" begins with the end of its heading.
        if [item.text for item in listing.items[:2]] == [str(last), "1"]:
            del listing.items[0]
    whole = [
        each
        for each in listings
        if each.is_answer and not any(item.after_ellipsis for item in each.items[1:])
    ]
    return (
        whole[-1] if whole else max(reversed(listings), key=lambda listing: len(listing.items), default=None)
    )


def _departure(items: list[Item], index: int, last: int) -> Fault:
    item, due = items[index], index + 1
    number = int(item.text) if len(item.text) < 10 else None
    following = [each.text for each in items[index + 1 : index + 1 + _CONFIRMING]]
    carries_on = number is not None and following == [
        str(number + 1 + ahead) for ahead in range(len(following))
    ]
    if number is not None and 0 < number < due and (carries_on or number == index):
        kind, sentence = "repetition", f"the count goes back to {number} after {index}"
        sentence = f"{number} is written twice" if number == index else sentence
    elif index >= last:
        return Fault("derailment", item.span, f"the count runs on past {last}", item.text, str(last))
    elif number is not None and due < number <= last and (carries_on or item.after_ellipsis):
        skipped = f"{due} is" if number == due + 1 else f"{due} to {number - 1} are"
        kind, sentence = (
            "omission",
            f"{skipped} {'left to an ellipsis' if item.after_ellipsis else 'skipped'}",
        )
    else:
        kind, sentence = "derailment", f"the count leaves its sequence where {due} was due"
    return Fault(kind, item.span, sentence, item.text, str(due), items[index - 1].span if index else None)
