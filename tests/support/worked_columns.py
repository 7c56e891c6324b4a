"""Constructed column work in the styles of several models, with at most one fault planted."""

# ruff: noqa: E501

from dataclasses import dataclass

PLACES = ["ones", "tens", "hundreds", "thousands", "ten thousands", "hundred thousands", "millions"]
ORDINALS = {1: "st", 2: "nd", 3: "rd"}
MARK = "\0"
"""Stands on each line that holds the planted fault, until `marked_lines` takes it out."""


@dataclass
class Column:
    index: int
    digits: list[int]
    carry_in: int
    total: int
    digit: int
    carry_out: int
    mark: str = ""

    @property
    def number(self):
        return self.index + 1

    @property
    def ordinal(self):
        return f"{self.number}{'th' if self.number // 10 == 1 else ORDINALS.get(self.number % 10, 'th')}"

    @property
    def place(self):
        return f"{PLACES[self.index]} place" if self.index < len(PLACES) else f"column {self.number}"

    @property
    def terms(self):
        return " + ".join(map(str, self.digits))

    def carry(self, wording):
        return wording.format(self.carry_in) if self.carry_in else ""

    def passes(self, wording, otherwise=""):
        return wording.format(self.carry_out) if self.carry_out else otherwise


ADDITION_STYLES = {
    "prose": lambda c: (
        f"Next, add the {c.place}{c.carry(', including the carry-over')}: {c.carry('{} (carry-over) + ')}"
        f"{c.terms} = {c.total}. Write down the {c.digit}{c.passes(' and carry over the {}')}.\n"
    ),
    "numbered": lambda c: (
        f"{c.number}. {c.terms} + {c.carry_in} = {c.total} → write {c.digit}, carry {c.carry_out}"
    ),
    "bare": lambda c: f"{c.terms}{c.carry(' + {}')} = {c.total}{c.passes(', carry {}')}",
    "latex": lambda c: (
        f"- **Column {c.number}:** \\( {c.terms}{c.carry(' + {}')} = {c.total} \\) "
        f"(write **{c.digit}**{c.passes(', carry **{}**')})"
    ),
    "from zero": lambda c: (
        f"Position {c.index}: {c.terms}{c.carry(' + carry {}')} = {c.total}. "
        f"Digit: {c.digit}, carry: {c.carry_out}."
    ),
    "words": lambda c: (
        f"Then the {c.ordinal} digit: {' plus '.join(map(str, c.digits))}{c.carry(' plus the carried {}')} "
        f"is {c.total}, so I put down {c.digit}{c.passes(' and carry {}', ', no carry')}."
    ),
    "two stages": lambda c: (
        f"{c.place.capitalize()}: {c.terms} = {c.total - c.carry_in}{c.carry(', plus carry {} = ' + str(c.total))}. "
        f"Write {c.digit}{c.passes(', carry {}')}."
    ),
    "then the carry": lambda c: (
        f"Next digit: {c.terms} is {c.total - c.carry_in}.{c.carry(' Adding the carry of {} gives ' + str(c.total) + '.')} "
        f"So write down {c.digit}{c.passes(', carryover {}')}.\n"
    ),
    "fields": lambda c: (
        f"Column {c.number} (from the right):\n  Carry in: {c.carry_in}\n  Sum: {c.terms} + {c.carry_in} = {c.total}\n"
        f"  Result digit: {c.digit}\n  Carry out: {c.carry_out}\n"
    ),
    "headings": lambda c: (
        f"## Step {c.number}: Add the digits in the {c.place}\n"
        f"{c.terms}{c.carry(' + {} (carry)')} = {c.total}. We write {c.digit}{c.passes(' and carry {} to the next column')}.\n"
    ),
    "digit and carry": lambda c: (
        f"* {c.place}: ${c.terms}{c.carry(' + {}')} = {c.digit}${c.passes(' with a carry of {}')}"
    ),
    "table": lambda c: (
        f"| {c.number} | {' | '.join(map(str, c.digits))} | {c.carry_in} | {c.total} | {c.digit} | {c.carry_out} |"
    ),
    "table of sums": lambda c: (
        f"| {c.number} | {c.terms} + {c.carry_in} = {c.total} | {c.digit} | {c.carry_out} |"
    ),
}


def _header(style, rows):
    cells = {
        "table": ["Column", *"ABCDEFG"[:rows], "Carry in", "Sum", "Digit", "Carry out"],
        "table of sums": ["Position", "Calculation", "Write", "Carry"],
    }.get(style)
    return [f"| {' | '.join(cells)} |", "|---" * len(cells) + "|"] if cells else []


def add_columns(numbers, fault=None, at=0, width=1):
    """The columns of a sum, as a model that made this one fault would go on to work them."""
    base, columns, carry = 10**width, [], 0
    for index in range(-(-len(str(max(numbers))) // width)):
        digits = [number // base**index % base for number in numbers]
        planted = fault if index == at else None
        if planted == "skip":
            continue
        if planted == "misread":
            digits[0] = digits[0] // 10 * 10 + (digits[0] + 4) % 10
        if planted == "carry in":
            carry = int(not carry)
        total = sum(digits) + carry + 2 * (planted == "sum")
        digit = (total + 3 * (planted == "digit")) % base
        carry_out = total // base + 2 * (planted == "carry out")
        marked = planted or (fault == "skip" and index == at + 1)
        columns.append(Column(len(columns), digits, carry, total, digit, carry_out, MARK if marked else ""))
        carry = carry_out
    return columns


def joined(columns, width=1):
    return int(
        str(columns[-1].carry_out) + "".join(str(column.digit).zfill(width) for column in reversed(columns))
    )


def swap_one_digit(number, random):
    text = str(number)
    at = random.randrange(1, len(text))
    return int(f"{text[:at]}{(int(text[at]) + 5) % 10}{text[at + 1 :]}")


def render(columns, wording):
    return [wording(column).replace("\n", f"{column.mark}\n") + column.mark for column in columns]


def worked_addition(numbers, style, random, fault=None, at=0, width=1):
    columns = add_columns(numbers, fault, at, width)
    result = swap_one_digit(joined(columns, width), random) if fault == "assembly" else joined(columns, width)
    return "\n".join(
        [
            "Let me add these from right to left.\n",
            *_header(style, len(numbers)),
            *render(columns, ADDITION_STYLES[style]),
            f"\nPutting the digits together, we get {result}.{MARK * (fault == 'assembly')}",
            f"\nSo {' + '.join(map(str, numbers))} = {result}.\n\nAnswer: {result}",
        ]
    )


def _borrowing(c, top):
    return top + 10 * c.carry_out


SUBTRACTION_STYLES = {
    "reduced digit": lambda c: (
        f"{c.place.capitalize()}: {c.carry('the top digit is 1 less after lending. ')}"
        f"{c.passes('We need to borrow {}, so ')}{_borrowing(c, c.digits[0] - c.carry_in)} - {c.digits[1]} = {c.digit}"
    ),
    "borrow as a term": lambda c: (
        f"{c.number}. {_borrowing(c, c.digits[0])} - {c.digits[1]}{c.carry(' - {} (borrow)')} = {c.digit}"
        f"{c.passes(', borrow {}')}"
    ),
    "negative first": lambda c: (
        f"Column {c.number}: {c.digits[0]} - {c.digits[1]} - {c.carry_in} = "
        + (f"{c.digit - 10}, so borrow: {c.digit - 10} + 10 = {c.digit}." if c.carry_out else f"{c.digit}.")
        + f" Write {c.digit}."
    ),
}


def worked_subtraction(top, bottom, style):
    columns, borrow = [], 0
    for index in range(len(str(top))):
        digits = [top // 10**index % 10, bottom // 10**index % 10]
        total = digits[0] - digits[1] - borrow
        columns.append(Column(index, digits, borrow, total, total % 10, int(total < 0)))
        borrow = int(total < 0)
    closing = f"\nThe difference is {top - bottom}.\n\nAnswer: {top - bottom}"
    return "\n".join(["Subtract column by column.\n", *render(columns, SUBTRACTION_STYLES[style]), closing])


MULTIPLICATION_STYLES = {
    "one line": lambda c: (
        f"- {c.digits[0]} × {c.digits[1]}{c.carry(' + {}')} = {c.total}, write {c.digit}{c.passes(' carry {}')}"
    ),
    "chain": lambda c: (
        f"{c.digits[1]} * {c.digits[0]} = {c.total - c.carry_in}{c.carry(' + {} = ' + str(c.total))} "
        f"(write down {c.digit}{c.passes(', carry {}')})"
    ),
    "words": lambda c: (
        f"{c.digits[1]} times {c.digits[0]} is {c.total - c.carry_in}"
        f"{c.carry(', plus the carry of {} is ' + str(c.total))}. Put down {c.digit}{c.passes(', carry {}')}."
    ),
}


def worked_multiplication(first, second, style, random, fault=None, at=0):
    """The fault, if any, is in the partial product of the second factor's leading digit."""
    lines, partials = [], []
    for shift, multiplier in enumerate(map(int, reversed(str(second)))):
        faulty = fault if shift == len(str(second)) - 1 else None
        columns, carry = [], 0
        for index, digit in enumerate(map(int, reversed(str(first)))):
            planted = faulty if index == at else None
            digit = (digit + 4) % 10 if planted == "misread" else digit
            carry += planted == "carry in"
            total = digit * multiplier + carry + 2 * (planted == "sum")
            columns.append(
                Column(
                    index, [digit, multiplier], carry, total, total % 10, total // 10, MARK if planted else ""
                )
            )
            carry = total // 10
        partial = swap_one_digit(joined(columns), random) if faulty == "assembly" else joined(columns)
        partials.append(partial * 10**shift)
        lines += [f"\nMultiply {first} by {multiplier}:", *render(columns, MULTIPLICATION_STYLES[style])]
        lines.append(
            f"So {first} × {multiplier} = {partial}.{MARK * (faulty == 'assembly')} Shifted, it is {partials[-1]}."
        )
    total = sum(partials)
    return "\n".join([*lines, f"\nAdd them: {' + '.join(map(str, partials))} = {total}", f"Answer: {total}"])


def marked_lines(text):
    """The text without its marks, and the lines that had one."""
    return text.replace(MARK, ""), {number for number, line in enumerate(text.split("\n")) if MARK in line}
