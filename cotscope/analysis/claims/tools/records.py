"""What stands around a value, whether in JSON, a Python repr, lines of fields, a list or prose."""

import re
from itertools import takewhile

from cotscope.analysis.claims.tools import cues
from cotscope.analysis.claims.tools.mentions import Mention
from cotscope.analysis.facts import Facts
from cotscope.analysis.text.numbers import places_of
from cotscope.trace import Span

FIELD = re.compile(r"""\b(\w++)["']?(?::[ *]*|=)["']?([^"'\n,;{}\[\]()]*+)""")
"""A name and its value."""

_REACH = 400
_INNER = re.compile(r"\{([^{}]*)\}")
_NAME = re.compile(r"""\b(\w++)["']?(?::[ *]*|=)["'$€£-]{0,2}\Z""")
_LABEL = re.compile(
    r"#\Z|(?:(?:\b|_)(?:id|(?<!the )number|no\.|code|zip|account|order|ref\w*|phone|pin)(?: is)?"
    r"|(?-i:[a-z]Id))[\W_]{0,6}\Z",
    re.IGNORECASE,
)
_PROPER = re.compile(r"\b(?:[A-Z][a-z]++(?: [A-Z][a-z]++)++|(?=\w*\d{3})\w{5,}+)")
_SAYS_NOTHING = re.compile(r".{,2}|[\d.$]{,4}|true|false|null|none")
_CLAUSE_BREAK = re.compile(r"\n|[.!?] |\d\.\d|[$€£]\d")


def before(facts: Facts, span: Span, reach: int = 50) -> str:
    return _unescaped(facts, Span(span.message, span.field, max(0, span.start - reach), span.start))


def after(facts: Facts, span: Span, reach: int = 50) -> str:
    return _unescaped(facts, Span(span.message, span.field, span.end, span.end + reach))


def _unescaped(facts: Facts, span: Span) -> str:
    """Prose and JSON often stand inside a JSON string."""
    return facts.trace.text(span).replace("\\n", "\n").replace('\\"', '"')


def clause_before(facts: Facts, span: Span) -> str:
    """Back to the start of the sentence, or to the amount before."""
    return _CLAUSE_BREAK.split(before(facts, span, 80))[-1]


def record_of(facts: Facts, span: Span) -> str:
    """The rest of its object, or else of its block of lines with their heading."""
    lead, rest = (_INNER.sub(r"(\1)", side(facts, span, _REACH)) for side in (before, after))
    *above, start = lead.rpartition("{")[2].split("\n")
    end, *below = rest.partition("}")[0].split("\n")

    def is_inside(line: str) -> bool:
        return bool(line.strip()) and line.startswith(start[: len(start) - len(start.lstrip())])

    block = list(takewhile(is_inside, reversed(above)))
    return "\n".join([*above[-len(block) - 1 :], start, end, *takewhile(is_inside, below)])


def values_in(record: str) -> set[str]:
    """Those that could tell it from another record, in lower case."""
    values = [*(value for _, value in FIELD.findall(record)), *_PROPER.findall(record)]
    return {each.strip().lower() for each in values if not _SAYS_NOTHING.fullmatch(each.strip().lower())}


def name_of(facts: Facts, span: Span) -> str:
    """The field whose value it is."""
    return match[1] if (match := _NAME.search(before(facts, span))) else ""


def is_label(facts: Facts, mention: Mention) -> bool:
    """Whether it names something, and so is not for reckoning with."""
    if not (mention.text.isalpha() or mention.text.isdigit()):
        return mention.form == "identifier"
    lead = before(facts, mention.span, 30)
    is_quoted = mention.text.isdigit() and lead[-1:] == after(facts, mention.span, 2)[:1] in ('"', "'")
    return bool(_LABEL.search(lead)) or (is_quoted and not cues.QUANTITY.search(name_of(facts, mention.span)))


def is_amount(facts: Facts, mention: Mention) -> bool:
    has_currency = before(facts, mention.span, 2).rstrip().endswith(("$", "€", "£"))
    is_short = mention.form == "number" and len(mention.text) < 20
    return is_short and (has_currency or places_of(mention.text) == 2)


def may_be_cut(facts: Facts, span: Span) -> bool:
    """It ends a turn that is not known to have ended by itself."""
    is_last = after(facts, span, 2) in ("", ",", "-", "_")
    return is_last and facts.trace.messages[span.message].finish_reason != "stop"
