"""Whether an answer is its key. True and False are established; None means that they cannot be compared."""

import re
import unicodedata
from fractions import Fraction

from cotscope.analysis.grading.answer import Answer
from cotscope.analysis.grading.choices import options
from cotscope.analysis.grading.formulas import same_formula
from cotscope.analysis.grading.key import Key
from cotscope.analysis.grading.numerals import Numeral
from cotscope.analysis.text.lexicon import MEASURES
from cotscope.analysis.text.numbers import is_rounding
from cotscope.exact import Exact, to_text

_MAYBE_NUMBER = re.compile(r"-?[0-9.,]+ ?[kKMB]?|(?i:none|nothing)|0[xb][0-9a-fA-F]+")
"""Such as `1.000,50` and `70k`."""
_LETTERS = re.compile(r"[A-H](?:,? ?[A-H]){0,4}")
_SYNONYMS = {"true": "yes", "false": "no"}
_NO_SOLUTION = re.compile(r"no(?:real)?(?:solution|root)s?|empty(?:set)?|varnothing|doesnotexist|dne")
_ORDERED = re.compile(
    r"\b(?:sort(?:ed)?(?! of)|\w+(?:creasing|scending) order|(?:least|\w+est) to (?:least|\w+est))\b", re.I
)
_PARTS = {
    "cent": 100,
    "second": 60,
    "minute": 60,
    "inch": 12,
    "cm": 100,
    "metre": 1000,
    "gram": 1000,
    "ml": 1000,
}
"""How many make the next unit up."""
_MEASURES = MEASURES | {word[0]: MEASURES[word] for word in ("metre", "gram", "second", "hour", "litre")}
_POWERS = {"2": 2, "square": 2, "3": 3, "cubic": 3}
_POWER = re.compile("|".join(_POWERS))
_LONGEST_NAME = 3
_PLACES_OF_A_FRACTION = 12
"""A key that agrees with a fraction this far is that fraction, written out."""
_LONGEST_AMOUNT = 30
_CURRENCY = re.compile(r"([$€£¥₹])[0-9][0-9.,]*+(?!\$)|[0-9] (cent)s?\b")


def compare(answer: Answer, key: Key, question: str) -> bool | None:
    if re.fullmatch("(?i:0[xb][0-9a-f]+) [0-9]+", f"{key.text} {answer.text}"):
        return None  # Whether the base matters is not known.
    if key.wanted == "words":
        chosen = options(question).get(answer.written.strip("()")) if answer.written != key.text else None
        return _same_words(chosen or answer.written, key.text or "")
    if key.wanted == "choice":
        return _same_choice(answer, key.text or "", question)
    if key.exact is not None and answer.numeral:
        verdict = _same_number(answer.numeral, key)
        # `2.5 million` may be right for a question that asks for millions.
        is_scaled = answer.written.startswith(f"{key.text} ") and answer.written.endswith(
            ("illion", "thousand")
        )
        is_open = is_scaled or _in_other_unit(answer.numeral, key.exact, question)
        return None if verdict is False and (is_open or any(map(key.is_met, answer.rivals))) else verdict
    if key.exact is None:
        is_doubtful = answer.rivals or answer.is_phrase
        verdict = same_formula(answer.written, key.text or "", in_order=bool(_ORDERED.search(question)))
        return None if verdict is False and is_doubtful else verdict
    if answer.is_phrase:
        return None
    if re.fullmatch(r"\(?[A-J]\)?", answer.text):
        chosen = options(question).get(answer.text.strip("()"))
        return None if chosen is None else same_formula(chosen, to_text(key.exact))
    if re.fullmatch(r"-?[0-9]+,[0-9]{1,2}", answer.text):  # A decimal comma, or a list.
        return same_formula(answer.text.replace(",", "."), to_text(key.exact)) or None
    if re.sub(r"[,\s]", "", answer.text) == key.text or _MAYBE_NUMBER.fullmatch(answer.text):
        return None
    if not re.search(r"[0-9\\π]", answer.text):
        return False
    if key.numeral and re.search("circ|°|deg", key.numeral.unit) and re.search("pi|π", answer.text):
        return same_formula(answer.written, f"({key.text}) \\pi / 180")
    return same_formula(answer.written, key.text if key.numeral and key.text else to_text(key.exact))


def currencies_differ(*amounts: str | None) -> bool:
    """Only where each names one. A dollar sign that is closed again is LaTeX's."""
    found = (_CURRENCY.search(amount) for amount in amounts if amount and len(amount) < _LONGEST_AMOUNT)
    return len({each[1] or each[2] for each in found if each}) > 1


def _measure(numeral: Numeral) -> tuple[str, str] | None:
    return _MEASURES.get(numeral.unit.lower().rstrip("."))


def _units_differ(*numerals: Numeral) -> bool:
    """Only where each names one: `5 cm` and `5 m`, or `5 cm²` and `5 cm³`."""
    units = [unicodedata.normalize("NFKC", each.unit).lower() for each in numerals]
    powers = {_POWERS[found[0]] for unit in units if (found := _POWER.search(unit))}
    names = (re.findall("[a-z]+", _POWER.sub("", unit)) for unit in units)
    return len(powers) > 1 or len({_MEASURES.get(" ".join(name)) for name in names} - {None}) > 1


def _in_other_unit(written: Numeral, right: Exact, question: str) -> bool:
    """`50 cents` where the key is 0.5 dollars, or the reverse. A key does not say its unit."""
    if written.value is None:
        return False
    if measure := _measure(written):
        return written.value == right * _PARTS.get(measure[1], 1)
    return written.value * (1000 if written.unit == "K" else 100 if "cents" in question else 1) == right


def _same_number(written: Numeral, key: Key) -> bool | None:
    if written.value is None or key.exact is None:
        return False
    if key.numeral and _units_differ(written, key.numeral):
        return None
    if key.accepts(written.value, written.text, written.is_fraction):
        return True
    is_percent = bool(key.numeral and key.numeral.percent)
    if written.percent != is_percent:
        share = written.value * Fraction(100) ** (1 if is_percent else -1)
        if key.accepts(share, to_text(share), written.is_fraction):
            return True
    places = key.numeral.places if key.numeral and key.truth is None else 0
    is_finer = written.is_fraction or written.places > places
    if places > 1 and is_finer and is_rounding(key.exact, places, written.value):
        return (written.is_fraction and places >= _PLACES_OF_A_FRACTION) or None
    return False


def _same_choice(answer: Answer, letter: str, question: str) -> bool | None:
    if len(answer.text) == 1 and answer.text.isalpha():
        return answer.text.upper() == letter
    named = [each for each, option in options(question).items() if _plain(option) == _plain(answer.written)]
    return named == [letter] if len(named) == 1 else None


def _same_words(written: str, key: str) -> bool | None:
    if _plain(written) == _plain(key):
        return True
    if _LETTERS.fullmatch(written) and _LETTERS.fullmatch(key):
        return set(written) - set(", ") == set(key) - set(", ")
    wanted = _plain(key)
    # `The capital is Paris` and `Yes, because…` give the words whole, and no others in their place.
    closing = re.split(r"\b(?:is|are|was|be)\b|:", written)[-1]
    opening = re.split(r"[,.;:!(]", written)[0]
    if wanted == _plain(closing) or (wanted in ("yes", "no") and wanted == _plain(opening)):
        return True
    if wanted in ("yes", "no"):
        return False if _plain(opening) in ("yes", "no") else None
    named = _plain(closing)
    is_initials = any(each.strip().isupper() for each in (closing, key)) and named[:1] == wanted[:1]
    if (key[0].isdigit() and re.search("[a-z]{3}", named)) or (is_initials and " " in closing.strip() + key):
        return None  # `March 4` for a date in figures, and `United States` for `USA`.
    is_short = max(len(closing.split()), len(key.split())) <= _LONGEST_NAME
    return False if is_short and wanted not in _plain(written) and named not in wanted else None


def _plain(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    words = re.findall(r"[^\W_]+|(?<=[0-9])[./](?=[0-9])|-(?=[0-9])", text.casefold())
    plain = "".join(words[1:] if len(words) > 1 and words[0] in ("the", "a", "an") else words)
    return "none" if _NO_SOLUTION.fullmatch(plain) or text == "∅" else _SYNONYMS.get(plain, plain)
