"""How a written string of digits differs from the correct one."""

from itertools import groupby

from rapidfuzz.distance import OSA, Levenshtein

from cotscope.exact import MAX_DIGITS
from cotscope.finding import DigitEdit

RUNAWAY = 20
"""A repetition has run away once it at least doubles and adds this many digits."""

_LONGEST_LOOP = 12
_PLURALS = dict(
    zip(
        "0123456789",
        ("zeros", "ones", "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines"),
        strict=True,
    )
)

_Block = tuple[int, int, int, int]


def align(correct: str, written: str) -> tuple[DigitEdit, ...]:
    """The edits, left to right. Empty when the two are equal, or too unlike for edits to mean anything."""
    if correct == written or not correct or not written:
        return ()
    if runaway := _runaway(correct, written):
        return runaway
    if max(len(correct), len(written)) > MAX_DIGITS:
        return ()
    blocks = _run_blocks(correct, written) or _edit_blocks(correct, written)
    edits = tuple(_describe(correct, written, *block) for block in blocks)
    disturbed = sum(
        1 if edit.kind in ("run-length", "swapped") else max(_lengths(block))
        for edit, block in zip(edits, blocks, strict=True)
    )
    return edits if disturbed <= max(1, max(len(correct), len(written)) // 2) else ()


def align_by_place(correct: str, written: str) -> tuple[DigitEdit, ...]:
    """For two results of a step: where they have the same places, each digit stands against its own."""
    if len(correct) != len(written) or correct.find(".") != written.find("."):
        return align(correct, written)
    differing = [(at, at + 1, at, at + 1) for at in range(len(correct)) if correct[at] != written[at]]
    if len(differing) > max(1, len(correct) // 2):
        return ()
    return tuple(_describe(correct, written, *block) for block in _merged(differing))


def is_near(correct: str, written: str) -> bool:
    """Whether two different strings are so alike that one is plausibly a copy of the other."""
    shorter, longer = sorted((len(correct), len(written)))
    if correct == written or shorter < 3:
        return False
    allowed = 1 + longer // 6
    if OSA.distance(correct, written, score_cutoff=allowed) <= allowed:
        return True
    if shorter < 12:
        return False
    # A long run may lose or gain any number of digits in one slip.
    ours, theirs = (
        "".join(digit * min(size, 4) for digit, size in _runs(text)) for text in (correct, written)
    )
    allowed = 1 + min(len(ours), len(theirs)) // 3
    return OSA.distance(ours, theirs, score_cutoff=allowed) <= allowed


def _lengths(block: _Block) -> tuple[int, int]:
    return block[1] - block[0], block[3] - block[2]


def _runs(text: str) -> list[tuple[str, int]]:
    return [(digit, len(list(run))) for digit, run in groupby(text)]


def _runaway(correct: str, written: str) -> tuple[DigitEdit, ...]:
    """A loop that runs to the end of a number which is far too long."""
    if len(written) < len(correct) + RUNAWAY:
        return ()
    for period in range(1, _LONGEST_LOOP + 1):
        start = len(written) - period
        while start > 0 and written[start - 1] == written[start - 1 + period]:
            start -= 1
        if len(written) - start >= max(RUNAWAY, 3 * period):
            unit = written[start : start + period]
            what = _PLURALS.get(unit) or f"digits of {unit} repeated"
            description = f"a run of {len(written) - start:,} {what} ran away"
            kept = min(start, len(correct))
            loop = DigitEdit("runaway", kept, len(correct), start, len(written), description)
            return (*align(correct[:kept], written[:start]), loop)
    return ()


def _run_blocks(correct: str, written: str) -> list[_Block]:
    """The runs that changed length, where nothing else differs and that is the simplest account."""
    ours, theirs = _runs(correct), _runs(written)
    if [digit for digit, _ in ours] != [digit for digit, _ in theirs]:
        return []
    blocks, at, to = [], 0, 0
    for (_, size), (_, new_size) in zip(ours, theirs, strict=True):
        if size != new_size:
            blocks.append((at, at + size, to, to + new_size))
        at, to = at + size, to + new_size
    return blocks if len(blocks) <= OSA.distance(correct, written) else []


def _edit_blocks(correct: str, written: str) -> list[_Block]:
    if len(correct) == len(written):
        differing = [
            at for at, (ours, theirs) in enumerate(zip(correct, written, strict=True)) if ours != theirs
        ]
        if len(differing) <= Levenshtein.distance(correct, written):
            return _merged([(at, at + 1, at, at + 1) for at in differing])
    blocks = _merged(
        [
            (edit.src_start, edit.src_end, edit.dest_start, edit.dest_end)
            for edit in Levenshtein.opcodes(correct, written)
            if edit.tag != "equal"
        ]
    )
    widened: list[_Block] = []
    for index, block in enumerate(blocks):
        floor = widened[-1][1] if widened else 0
        ceiling = blocks[index + 1][0] if index + 1 < len(blocks) else len(correct)
        widened.append(_whole_run(correct, written, block, floor, ceiling))
    return _merged(widened, only_within=correct)


def _merged(blocks: list[_Block], only_within: str = "") -> list[_Block]:
    """Join blocks that touch; with `only_within`, just those that lie in one run of that text."""
    merged: list[_Block] = []
    for block in blocks:
        touches = merged and (merged[-1][1], merged[-1][3]) == (block[0], block[2])
        if touches and len(set(only_within[merged[-1][0] : block[1]])) <= 1:
            merged[-1] = (merged[-1][0], block[1], merged[-1][2], block[3])
        else:
            merged.append(block)
    return merged


def _whole_run(correct: str, written: str, block: _Block, floor: int, ceiling: int) -> _Block:
    """Widen a lost or extra digit to the run that it belongs to."""
    start, end, new_start, new_end = block
    moved = correct[start:end] + written[new_start:new_end]
    if min(_lengths(block)) or len(set(moved)) > 1:
        return block
    while start > floor and correct[start - 1] == moved[0]:
        start, new_start = start - 1, new_start - 1
    while end < ceiling and correct[end] == moved[0]:
        end, new_end = end + 1, new_end + 1
    return start, end, new_start, new_end


def _describe(correct: str, written: str, start: int, end: int, new_start: int, new_end: int) -> DigitEdit:
    was, now = correct[start:end], written[new_start:new_end]
    where = (start, end, new_start, new_end)
    if not now:
        return DigitEdit("lost", *where, f"{_named(was)} lost")
    if not was:
        return DigitEdit("extra", *where, f"{_named(now)} added")
    if len(set(was + now)) == 1 and was[0] in _PLURALS:
        if len(was) == 1:
            description = f"an extra {was}" if len(now) == 2 else f"one {was} became a run of {len(now):,}"
            return DigitEdit("run-length", *where, description)
        ran_away = len(now) >= max(2 * len(was), len(was) + RUNAWAY)
        description = f"a run of {len(was):,} {_PLURALS[was[0]]} became {len(now):,}"
        return DigitEdit("runaway" if ran_away else "run-length", *where, description)
    if len(was) == 2 and was == now[::-1]:
        return DigitEdit("swapped", *where, f"{was} became {now}")
    return DigitEdit("changed", *where, f"{_brief(was)} became {_brief(now)}")


def _named(digits: str) -> str:
    """A bare `3 lost` would read as a count."""
    brief = _brief(digits)
    return f"the {brief}" if brief.isdigit() else brief


def _brief(digits: str) -> str:
    if digits == "-":
        return "a minus sign"
    return (
        digits if len(digits) <= 12 else f"{len(digits):,} {'digits' if digits.isdigit() else 'characters'}"
    )
