"""The two long ways into binary: halving again and again, and taking away the largest power of two."""

from collections.abc import Iterator

from cotscope.diagnosis.align import is_near
from cotscope.diagnosis.procedures.verdicts import accuse
from cotscope.diagnosis.procedures.versions import Version
from cotscope.diagnosis.seam import Fault, Report
from cotscope.read.procedures.chains import Link, Method, read_chains
from cotscope.read.tokens import Passage

_SMALLEST_SLIP = 16
"""Below this, numbers follow each other by chance."""


def _is_like(due: int, written: int) -> bool:
    """A power of two is more likely to come from a list of them."""
    close = abs(due - written) in (1, 2, 10) or is_near(str(due), str(written))
    return close and due != written and min(due, written) >= _SMALLEST_SLIP and written.bit_count() > 1


def _top(number: int) -> int:
    return 1 << number.bit_length() >> 1


def _is_faulty_rest(number: int, written: int) -> bool:
    """Several powers may be taken away at once."""
    is_low_part = written == number % (2 * _top(written) or 1)
    return not is_low_part and _is_like(number - _top(number), written)


_HALVING = Method(
    lambda number: number // 2, lambda number, half: _is_like(number // 2, half), _is_like, reach=8
)
_POWERS = Method(lambda number: number - _top(number), _is_faulty_rest, _is_like, reach=24)


def check_chains(passage: Passage, number: int, report: Report) -> Iterator[Version]:
    """The bits that each faulty chain gives. One whose fault is a false equation is left to that check."""
    for method, judge in ((_HALVING, _judge_halving), (_POWERS, _judge_powers)):
        for chain in read_chains(passage.tokens, number, method):
            value, faults = judge(passage, chain)
            if faults and not any(link.equation for link in faults):
                accused = tuple(accuse(report, fault) for fault in faults.values())
                yield Version(f"{value:b}", passage.span(chain[-1].token), accused)


def _judge_halving(passage: Passage, chain: list[Link]) -> tuple[int, dict[Link, Fault]]:
    agreements = [link.remainder.value == link.number % 2 for link in chain if link.remainder]
    # Otherwise the digits beside the halves are something else, such as their own parity.
    are_remainders = 6 * agreements.count(False) <= len(agreements)
    bits, faults = [], {}
    for link in chain:
        half, bit = divmod(link.number, 2)
        if link.written != half and _is_like(link.number, link.written):
            faults[link] = _miscopy(passage, link)
            continue
        if link.written != half:
            sentence = f"halving {link.number} gives {half}, not {link.written}"
            faults[link] = Fault("arithmetic", passage.span(link.token), sentence, link.token.text, str(half))
        elif are_remainders and half > 2 and link.remainder and link.remainder.value != bit:
            sentence = f"halving {link.number} leaves a remainder of {bit}, not {1 - bit}"
            faults[link] = Fault("arithmetic", passage.span(link.remainder), sentence, str(1 - bit), str(bit))
            bit = 1 - bit
        bits.append(bit)
    return int(f"{chain[-1].written:b}{''.join(map(str, reversed(bits)))}", 2), faults


def _miscopy(passage: Passage, link: Link) -> Fault:
    sentence = f"{link.number} became {link.written} when it was taken up again"
    return Fault("miscopy", passage.span(link.token), sentence, link.token.text, str(link.number))


def _judge_powers(passage: Passage, chain: list[Link]) -> tuple[int, dict[Link, Fault]]:
    value, faults = chain[-1].written, {}
    for link in chain:
        rest = _POWERS.step(link.number)
        if link.written != rest and not _is_faulty_rest(link.number, link.written):
            faults[link] = _miscopy(passage, link)
            continue
        value += _top(link.number)
        if link.written != rest:
            sentence = f"taking {_top(link.number)} from {link.number} leaves {rest}, not {link.written}"
            faults[link] = Fault("arithmetic", passage.span(link.token), sentence, link.token.text, str(rest))
    return value, faults
