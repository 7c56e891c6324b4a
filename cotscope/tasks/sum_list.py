"""Add up a list. Operands: the terms, which may be negative or have decimals."""

from collections.abc import Iterator
from random import Random

from cotscope.exact import from_digits, to_text
from cotscope.finding import TruthStep
from cotscope.tasks.base import Operands, Options, Task
from cotscope.tasks.digits import SEPARATORS, grouped

_SHARE_OF_DEBITS = 0.3


def draw(random: Random, size: int, options: Options) -> Operands:
    match options["pattern"]:
        case "ones":
            return ("1",) * size
        case "ledger":
            return tuple(_amount(random, may_be_debit=line > 0) for line in range(size))
    return tuple(str(random.randint(1, 999)) for _ in range(size))


def _amount(random: Random, may_be_debit: bool) -> str:
    sign = "-" if may_be_debit and random.random() < _SHARE_OF_DEBITS else ""
    return f"{sign}{random.randrange(1, 10 ** random.randint(2, 4))}.{random.randrange(100):02}"


def ask(operands: Operands, options: Options) -> str:
    lead = "What is the balance of this ledger:" if options.get("pattern") == "ledger" else "What is"
    return f"{lead} {_chain(*(grouped(term, options) for term in operands))}?"


def _chain(*terms: str) -> str:
    return " + ".join(terms).replace("+ -", "- ")


def solve(operands: Operands) -> str:
    return to_text(sum(map(from_digits, operands)))


def steps(operands: Operands) -> Iterator[TruthStep]:
    total = operands[0]
    for place, term in enumerate(operands[1:], 2):
        work, total = _chain(total, term), solve((total, term))
        yield TruthStep(f"term {place}", work, total)


TASK = Task(
    name="sum-list",
    summary="Add up a list",
    size_unit="terms",
    default_size=10,
    operands={"terms": "numbers"},
    draw=draw,
    ask=ask,
    solve=solve,
    steps=steps,
    measure=len,
    sizes=range(2, 5_001),
    choices={"pattern": ("integers", "ones", "ledger"), "separator": SEPARATORS},
)
