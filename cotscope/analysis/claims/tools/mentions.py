"""The identifiers, dates and numbers in any text: prose, JSON or a program's output."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cotscope.analysis.text.lexer import literal_value
from cotscope.exact import Exact
from cotscope.trace import Span

Form = Literal["identifier", "date", "number"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(month.title() for month in _MONTHS)})[a-z]{{0,6}}\.?"
_SEPARATOR = r"(?:,(?:\\!)?|\{,\}|\\,)"
_TOKEN = re.compile(
    rf"""\\(?:u[0-9a-fA-F]{{4}}|[nrt]) | %[2-7][0-9A-F]
    | (?P<date>\d{{4}}-\d\d-\d\d)(?:T[\d:.+Z-]++|(?![\w-]))
    | (?P<worded>(?:\d\d?(?:st|nd|rd|th)?[ ]{_MONTH}|{_MONTH}[ ]\d\d?(?:st|nd|rd|th)?),?[ ]\d{{4}}\b)
    | (?P<number>(?:[1-9]\d{{0,2}}(?:{_SEPARATOR}\d{{3}})++|[1-9]\d*+|0|(?<![\w.])(?=\.\d))
        (?:\.\d++)?+(?:[eE][-+]?\d{{1,3}}(?!\w))?+)
        (?:(?<!\d{{6}})(?:-[a-z]{{3,}}+|[g-zG-Z][a-zA-Z]{{0,3}}+))?+(?![\w@]|[-.]\w)
    | [A-Za-z][a-z]*+(?![\w@]|[-.+]\w)
    | (?P<word>[^\W_][\w.+-]{{0,63}}@[\w-]++(?:\.[\w-]++)++|[^\W_]\w*+(?:[-.]\w++)*+)""",
    re.VERBOSE | re.ASCII,
)
_NUMBER = re.compile(r"\d++(?:\.\d++)?")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_DIGITS = str.maketrans("", "", "0123456789")


class Mention(NamedTuple):
    span: Span
    text: str
    """A number has no sign or separators, and a date is year-month-day."""
    form: Form

    @property
    def key(self) -> str:
        """What two spellings of one value share."""
        if self.form != "number":
            return squashed(self.text)
        is_padded = "." in self.text and "e" not in self.text
        return self.text.rstrip("0").rstrip(".") if is_padded else self.text

    @property
    def value(self) -> Exact | None:
        return literal_value(self.text) if self.form == "number" else None

    def terms(self) -> Iterator["Mention"]:
        """The numbers of an identifier such as `4821-377`, which may as well be a subtraction."""
        message, field, start = self.span.message, self.span.field, self.span.start
        is_arithmetic = self.form == "identifier" and not self.text.strip("0123456789.-")
        for match in _NUMBER.finditer(self.text) if is_arithmetic else ():
            yield Mention(
                Span(message, field, start + match.start(), start + match.end()), match[0], "number"
            )


def squashed(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).lower()


def digit_count(text: str) -> int:
    return len(text) - len(text.translate(_DIGITS))


def read_mentions(text: str, span: Span) -> Iterator[Mention]:
    """Those within `span`, which points into `text`."""
    for match in _TOKEN.finditer(text, span.start, span.end):
        if not (group := match.lastgroup):
            continue
        written, (start, end) = match[group], match.span(group)
        if group == "word":
            written = written.rstrip("_")
            if digit_count(written) or "@" in written or (written.isupper() and len(written) > 4):
                yield Mention(
                    Span(span.message, span.field, start, start + len(written)), written, "identifier"
                )
        elif group == "number":
            plain = re.sub(_SEPARATOR, "", written).lower() if "," in written else written.lower()
            plain = "0" + plain if plain[0] == "." else plain
            yield Mention(Span(span.message, span.field, start, end), plain, "number")
        else:
            yield Mention(Span(span.message, span.field, start, end), _iso(written), "date")


def _iso(date: str) -> str:
    month = re.search("[A-Z]..", date)
    if not month:
        return date
    day, year = re.findall(r"\d+", date)
    return f"{year}-{_MONTHS.index(month[0].lower()) + 1:02}-{day:0>2}"
