"""The wording that bears on a tool's use. None of it names a tool or an id's format."""

import re


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


def _in_name(alternatives: str) -> re.Pattern[str]:
    """A whole word of a name in snake case or camel case."""
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{alternatives})(?![a-z])")


ERROR = re.compile(
    r"""\W{0,9}(?:\w*(?:error|exception)\b(?!["']?[:=]\s*(?:null|none|false|""|''|0))
      | traceback|failed|fatal|invalid)
    | .{0,60}\b(?:status|success|ok)["']?[:=]\s*["']?(?:false|error|fail)""",
    re.IGNORECASE | re.VERBOSE,
)
NOT_FOUND = _words(
    r"not[ _]?found|no such|does(?: not|n't) exist|(?:could not|couldn't|cannot|unable to) (?:be )?"
    r"(?:find|found|locate)|no(?:thing| \w+(?: \w+)?) (?:found|with|matches|has|exists)"
    r"|no (?:match\w*|results?)|(?:unknown|invalid|unrecogni[sz]ed) \w+|(?:http|status|code|error)\W{1,4}404"
)

OUTAGE = _words(
    r"time(?:d? ?out)\w*|rate.?limit\w*|too many requests|unavailable|overloaded|unauthori[sz]ed"
    r"|forbidden|quota|connection|internal (?:server )?error|bad gateway|try again"
)
"""An error that says nothing about what was sent."""

PLACEHOLDER = re.compile(
    r"\W*\Z|\?|[(\[<]?(?:[a-z']+ )*(?:please|a?wait\w*|provide|no output|here)\b", re.IGNORECASE
)
"""What stands for a result that is still to come."""

EXAMPLE = re.compile(
    r"\be\.g\b|\b(?:examples?|for instance|such as|(?<!would )(?<!you )(?<!'d )like|format(?:ted)?|sample"
    r"|placeholder|did you mean|might be|maybe|perhaps|try|suggest\w*|propos\w+|rename\w*|the next)\b",
    re.IGNORECASE,
)
"""What follows is an illustration or a proposal, and no copy."""

PARTIAL = _words(r"end(?:s|ing)?(?: in| with)?|last (?:\w+ )?(?:four|\d|digits)")
"""What follows is only the end of an identifier."""

REFERENCE = _in_name(r"(?:ids?|uuid|guid|sku|e?mail|ref|reference|hash|sha)$")
"""The name of an argument that refers to something."""

CHOSEN = _in_name(
    "idempotency|nonce|correlation|password|seed|time|timestamp|date|datetime|offset|^request|^trace"
)
"""The name of an argument whose value is the caller's to choose or to work out."""

QUANTITY = _in_name(
    "amount|price|total|cost|balance|value|count|limit|max|min|size|year|quantity|lat|lon|latitude|longitude"
    "|fees?|tax|discount"
)

CREATES = _in_name("create|register|insert|write|save|generate|new|mkdir|rename|upload|edit|replace")
"""The name of a tool that may be given a new name."""

UPDATES = _in_name("update|set|adjust|patch")
"""The name of a tool whose purpose is to give a field another value."""

CALCULATOR = re.compile(
    r"(?:(?:calc(?:ulat(?:e|or))?|math|eval(?:uate)?|expression|arithmetic|tool)[_.-]?)+", re.I
)

PROSE = re.compile(r"\b(?!(?:the|is|result|answer|value|output|expression|e)\b)[a-z]+\b", re.IGNORECASE)
"""A calculator's reply says more than its result, so the number in it may be something else."""

DAYS = _words(
    r"after|before|next|previous|following|later|earlier|until|by|prior|tomorrow|yesterday|nights?|\w*days?"
    r"|weekend|around|flexible|instead|alternat\w+|other|estimat\w+|expect\w*"
)
MONTHS = _words(r"weeks?|fortnight|months?|monthly|quarter\w*|due|renew\w*|expir\w+|deadline|period|cycle")
YEARS = _words(r"years?|yearly|annual\w*|anniversary|birthday|decade|renew\w*|expir\w+|warranty")
"""Words that may move a date by so much."""

APPROXIMATE = re.compile(
    r"≈|~|\\approx|\b(?:about|around|approximately|roughly|nearly|almost|over|under)\b", re.I
)

SIZE = _words(r"absolute|magnitude|negative|positive|sign|differ\w*|distance")
"""A number's sign may be left off on purpose."""

DIRECTION = _words(
    r"loss|lose\w*|lost|refund\w*|owe\w*|debt|deficit|short\w*|less|fewer|lower|below|under|cheaper|decrease\w*"
    r"|declin\w+|drop\w*|fell|fall\w*|down|sav(?:e|es|ed|ings?)|behind|ago|earlier|younger|slower|smaller|more"
    r"|back|credit\w*"
)
"""Words that can carry a number's sign."""

FURTHER_WORK = _words(
    r"however|but|since|because|mistake|error|incorrect|wrong|instead|actually|should|cannot|must|digits?"
    r"|round\w*|remainder|convert\w*|correspond\w*|closest|nearest|option|adding|subtracting|multiplying|dividing"
)
"""The reply does more than report a result."""

TOTAL = _words(r"total(?:s|ing|ling|ed)?|subtotal|sum|altogether|combined|comes to|difference")

RECKONED = _words(
    r"\w*total\w*|sum|differ\w*|balance|remain\w*|left|after|refund\w*|charg\w+|sav\w+|more|less|extra|new|net"
    r"|additional|cheaper|would|plus|minus|includ\w+|per|each|average|discount\w*|tax\w*|fees?|owe\w*"
    r"|leaves(?! on| at)|leaving"
)
"""An amount after this may have been worked out."""

EXTRAS = _words(
    r"tax\w*|vat|fees?|shipping|delivery|discount\w*|coupon|tip|insurance|interest|surcharge|baggage|top"
)
"""A total may hold more than the amounts that are listed."""

CLAIMED_RESULT = re.compile(
    r"""(?: <(?:tool_response|tool_result|function_results?|tool_output)> [^0-9<-]{0,30}
      | ^Observation:
      | \b(?:calculator|tool)(?:'s)?[ ](?:returned|returns|gave|gives|says|said|shows|showed|output|outputs
            |result|reports|reported)(?:[ ](?:is|was|me|us|a|the|result|value|of))*+:?
    ) [\s*`$]{0,6} -?(?=[0-9])""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
"""A number is presented as a tool's output."""

GOES_ON = re.compile(
    r"\s{0,3}(?:[-+*/×÷=^%]|\\times|\\cdot|\\div|\\approx|≈|[ ]\d{3}\b|million|billion|thousand)(?!\*)"
)
"""The number before this is only the start of something."""
