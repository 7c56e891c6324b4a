"""The cost of following values through a long conversation, and how many planted changes are found.

    python -m benchmarks.agents [FILE.jsonl ...]

The files are real conversations to plant changes in, and to disguise.
Exits 1 if cost grows faster than length.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from benchmarks.analyser import cpu_seconds
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.claims.tools.passings import passings
from cotscope.analysis.facts import Facts
from cotscope.analysis.pipeline import diagnose_trace
from cotscope.analysis.text.numbers import number_in
from cotscope.importers.entries import Entry
from cotscope.importers.files import read_file
from cotscope.trace import Trace
from tests.support.conversations import browsing, with_a_digit_changed
from tests.support.disguises import DISGUISES, accused

MOST_GROWTH = 15
RECORDS = 150


def conversation(calls: int, slips: bool) -> Trace:
    random = Random(0)
    trace: Trace = browsing(random, calls, RECORDS)
    for transfer in diagnose_trace(trace).transfers[::10] if slips else ():
        trace = with_a_digit_changed(trace, transfer.span, random)
    return trace


def kind_of(value: Mention) -> str:
    if value.form == "date":
        return "date"
    if value.form == "number" and "." in value.text:
        return "amount"
    return "identifier, 7 characters or more" if len(value.text) > 6 else "shorter identifier or number"


def plant(traces: Iterable[Trace]) -> None:
    """In any value that is passed on. Those that count towards the share intact are also given apart."""
    random, counts = Random(0), defaultdict[tuple[str, str], Counter[str]](Counter)
    for trace in traces:
        diagnosis, by_group = diagnose_trace(trace), defaultdict(list)
        followed = {transfer.span for transfer in diagnosis.transfers}
        for passing in passings(Facts(trace)).all if not diagnosis.findings else ():
            value = passing.mention
            if passing.source and not passing.thinking and len(value.key) > 3 and not value.key.isalpha():
                by_group[kind_of(value), "call" if passing.call else "reply"].append(value)
        for group, values in by_group.items():
            value = random.choice(values)
            findings = diagnose_trace(with_a_digit_changed(trace, value.span, random)).findings
            is_found = any(f.span == value.span and is_same(f.correct, value.text) for f in findings)
            is_followed = value.span in followed
            counts[group].update(all=1, found=is_found, followed=is_followed, both=is_found and is_followed)
    for (kind, place), n in sorted(counts.items()):
        print(f"{kind}, into a {place}: {n['found']} of {n['all']} found exactly; ", end="")
        print(f"{n['both']} of the {n['followed']} that are followed")


def is_same(correct: str | None, text: str) -> bool:
    return correct is not None and (correct == text or number_in(correct) == (number_in(text) or ""))


def disguise(traces: Sequence[Trace]) -> None:
    """Those with a finding, and one in ten of the rest. A finding is known by its turn and its digits."""
    plain = [(trace, accused(trace)) for trace in traces]
    plain = [(trace, found) for at, (trace, found) in enumerate(plain) if found or at % 10 == 0]
    total = sum(len(found) for _, found in plain)
    for name, change in DISGUISES.items():
        pairs = [(found, accused(change(trace))) for trace, found in plain]
        kept, new = sum(len(was & now) for was, now in pairs), sum(len(now - was) for was, now in pairs)
        print(f"{name}: {kept} of {total} findings kept and {new} new, in {len(plain)} conversations")


def main() -> int:
    met = []
    for slips in (False, True):
        traces = [conversation(calls, slips) for calls in (50, 500)]
        short, long = (cpu_seconds([trace], 2) for trace in traces)
        megabytes = sum(len(message.content) for message in traces[1].messages) / 1e6
        name = "every tenth value changed" if slips else "all intact"
        print(f"50 and 500 calls ({megabytes:.1f} MB), {name}: {short:.2f} s and {long:.2f} s")
        met.append(long <= MOST_GROWTH * short)
    entries = [entry for name in sys.argv[1:] for entry in read_file(Path(name))]
    if real := [entry.trace for entry in entries if isinstance(entry, Entry)]:
        plant(real)
        disguise(real)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
