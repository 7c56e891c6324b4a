"""Characters listed one to a line, each with its position: `3. 7` or `Position 3: r`."""

import re
from typing import NamedTuple

from cotscope.analysis.facts import Facts, fact
from cotscope.trace import Span

_LINE = re.compile(
    r"""^[-*•| ]*+ (?:[a-z]++[ ]){0,2} ([0-9]{1,4}) (?:(?:st|nd|rd|th)[ ][a-z]++)?
    \**+ (?:[.):]|[ ][-|→]) [ *]++ ["']? ([a-z0-9]) ["']? \**+ (?=[ ]*+(?:$|[-(|→]))""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_FEWEST_LISTED = 4


class Listed(NamedTuple):
    position: int
    character: str
    span: Span


@fact
def listings(facts: Facts) -> list[list[Listed]]:
    """Each run of lines whose positions rise or fall by one."""
    found: list[list[Listed]] = []
    for passage in facts.working:
        found.append([])
        for match in _LINE.finditer(passage.text, *passage.extent):
            position, span = int(match[1]), Span(passage.message, passage.field, *match.span(2))
            if found[-1] and abs(position - found[-1][-1].position) != 1:
                found.append([])
            found[-1].append(Listed(position, match[2].lower(), span))
    return [listing for listing in found if len(listing) >= _FEWEST_LISTED]
