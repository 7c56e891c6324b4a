"""Counting letters and words, in many wordings. Every reply is constructed."""

# ruff: noqa: E501

import pytest

from cotscope.analysis.pipeline import diagnose_trace
from cotscope.tools import words
from tests.support.marked import assert_diagnosed, numbered, reply_to

BERRY = 'How many times does the letter "r" appear in "strawberry"?'
LETTERS = 'How many times does the letter "t" appear in the text: "The cat sat on a little mat that night"?'
SPARSE = 'How many times does the letter "w" appear in "we left the big house and now have one of our own"?'
WORDS = 'How many times does the word "cat" appear in "The cat sees a dog. A fox finds the cat. The cat hears the old cat."?'


SOUND = {
    "a running count that names the letter": (
        LETTERS,
        "- The: 1 t\n- cat: 2 t's\n- sat: 3 t's\n- little: 5 t's\n- mat: 6 t's\n- that: 8 t's\n- night: 9 t's\nAnswer: 9",
    ),
    "so far, after the letter": (LETTERS, '"The" has 1 t.\n"cat" - 2 t\'s so far.\nAnd so on.\nAnswer: 9'),
    "a subtotal in the list": (
        LETTERS,
        "- The: 1 t\n- cat: 1 t\n- sat: 1 t\n- Subtotal: 3 t's\n- little: 2 t's\n- mat: 1 t\n- that: 2 t's\n- night: 1 t\nAnswer: 9",
    ),
    "how often each word occurs": (
        WORDS,
        "- cat: 4 times\n- the: 4 times\n- dog: 1 time\n- a: 2 times\nAnswer: 4",
    ),
    "counts added without the capital": (
        LETTERS,
        "Lower case only, so The is out. The counts are 1 + 1 + 2 + 1 + 2 + 1 = 8.\nAnswer: 8",
    ),
    "words split out, then counted": (
        LETTERS,
        'The words are "The", "cat", "sat", "on", "a", "little", "mat", "that", "night".\n"The" 1, then:\n"cat": 1 (total 2)\n"sat": 1 (total 3)\n"little": 2 (total 5)\n"mat": 1 (total 6)\n"that": 2 (total 8)\n"night": 1 (total 9)\nAnswer: 9',
    ),
    "asking itself": (
        LETTERS,
        '"The": does it have a t? Yes, one t.\n"cat": one t.\n"sat": one t.\n"on": does that have a t? No.\n"little": one t in the middle, then one more.\n"mat": m - no, a - no, t - yes. That\'s another, so 6.\n"that": two t\'s, count is 8.\n"night": ends in t, so that\'s 1.\nAnswer: 9',
    ),
    "letters under each word": (
        LETTERS,
        "".join(
            f'Word "{word}":\n'
            + "".join(f"- {letter}\n" for letter in word[:-1])
            + f"- t: yes (total {total})\n"
            for total, word in enumerate(["cat", "sat", "mat", "night"], 1)
        ),
    ),
    "places of a word": (WORDS, "Numbering the words: cat (2), cat (10), cat (12), cat (16).\nAnswer: 4"),
    "every word listed": (
        WORDS,
        numbered(words(WORDS)[9:]) + "Answer: 4",
    ),
    "running count in brackets": (
        LETTERS,
        "- The (1)\n- cat (2)\n- sat (3)\n- little (4, 5)\n- mat (6)\n- that (7, 8)\n- night (9)\nAnswer: 9",
    ),
    "own and running counts": (
        LETTERS,
        '"The": 1 (total 1)\n"cat": 1 (total 2)\n"sat": 1 (total 3)\n"on": 0\n"a": 0\n"little": 2 (total 5)\n"mat": 1 (total 6)\n"that": 2 (total 8)\n"night": 1 (total 9)\nAnswer: 9',
    ),
    "a word listed for each letter": (
        LETTERS,
        '* "t" in "The"\n* "t" in "cat"\n* "t" in "sat"\n* "t" in "little"\n* "t" in "little"\n* "t" in "mat"\n* "t" in "that"\n* "t" in "that"\n* "t" in "night"\nAnswer: 9',
    ),
    "positions within words": (
        LETTERS,
        '1. "The" - t at position 1\n2. "cat" - t at position 3\n3. "sat" has a t as its 3rd letter\n4. "little" has 6 letters, with t at positions 3 and 4\n5. "mat" - 1\n6. "that" - 2\n7. "night" - 1\nAnswer: 9',
    ),
    "capitals not counted": (
        LETTERS,
        "Only lower case counts.\n- The: 0\n- cat: 1\n- sat: 1\n- little: 2\n- mat: 1\n- that: 2\n- night: 1\nAnswer: 8",
    ),
    "thinking aloud": (
        LETTERS,
        '<think>First word is "The". T, h, e. The first letter is T, so that\'s 1.\n\nNext, "cat": c, a, t. One t. Total is now 2.\n\n"sat": s-a-t. One more, total 3.\n\n"on" has no t. "a" has none.\n\n"little": l, i, t, t, l, e. The third letter is t, that\'s 1, and the fourth too. So two t\'s here. Total 5.\n\n"mat": 1. "that": t, h, a, t, so 2. "night": 1. So 5 + 1 + 2 + 1 = 9.</think>Answer: 9',
    ),
    "table": (
        LETTERS,
        "| Word | t's | Running total |\n|---|---|---|\n| The | 1 | 1 |\n| cat | 1 | 2 |\n| sat | 1 | 3 |\n| on | 0 | 3 |\n| little | 2 | 5 |\n| mat | 1 | 6 |\n| that | 2 | 8 |\n| night | 1 | 9 |\nAnswer: 9",
    ),
    "letters by position": (
        BERRY,
        "s (1), t (2), r (3), a (4), w (5), b (6), e (7), r (8), r (9), y (10)\nThe r's are at positions 3, 8 and 9.\nAnswer: 3",
    ),
    "letters one to a line": (
        BERRY,
        "1. s\n2. t\n3. r (1)\n4. a\n5. w\n6. b\n7. e\n8. r (2)\n9. r (3)\n10. y\nAnswer: 3",
    ),
    "halves of a word": (BERRY, '"straw" has one r and "berry" has two.\nAnswer: 3'),
    "no working": (BERRY, 'The word "strawberry" has 2 r\'s.\nAnswer: 2'),
    "sentences": (
        WORDS,
        '1. "The cat sees a dog." - 1\n2. "A fox finds the cat." - 1\n3. "The cat hears the old cat." - 2\nAnswer: 4',
    ),
}

FAULTY = {
    "a running count that also fits its own word": (
        'How many times does the letter "t" appear in the text: "a hat that met the little cat"?',
        "miscount",
        "1. hat (1)\n2. that (⟦2⟧)\n3. met (3)\n4. the (4)\n5. little (6)\n6. cat (7)\nAnswer: 7",
    ),
    "a word lost as the text is split": (
        LETTERS,
        "omission",
        "The words are: The, cat, sat, on, a, mat, that, night.\nThe: 1\ncat: 1\nsat: 1\n⟦mat⟧: 1\nthat: 2\nnight: 1\nAnswer: 7",
    ),
    "a word listed as holding it": (
        SPARSE,
        "miscount",
        "The letter appears in these words:\n- we\n- ⟦house⟧\n- now\n- own\nSo it appears 4 times.\nAnswer: 4",
    ),
    "a word without the letter in place of one with it": (
        LETTERS,
        "miscount",
        "- The (1)\n- cat (2)\n- on (⟦3⟧)\n- little (4, 5)\n- mat (6)\n- that (7, 8)\n- night (9)\nAnswer: 9",
    ),
    "per-word count": (
        LETTERS,
        "miscount",
        "- The: 1\n- cat: 1\n- sat: 1\n- little: ⟦1⟧\n- mat: 1\n- that: 2\n- night: 1\nTotal: 1 + 1 + 1 + 1 + 1 + 2 + 1 = 8\nAnswer: 8",
    ),
    "denied": (
        LETTERS,
        "miscount",
        '"The" has one t. "cat" has one t. "sat" has one t. "little" has two t\'s. "mat" has one t. "that" has two t\'s. "night" has ⟦no⟧ t.\nAnswer: 8',
    ),
    "bold words": (
        LETTERS,
        "miscount",
        "1. **The** → 1\n2. **cat** → 1\n3. **sat** → 1\n4. **on** → ⟦1⟧\n5. **little** → 2\n6. **mat** → 1\n7. **that** → 2\n8. **night** → 1\nAnswer: 10",
    ),
    "on one line": (
        LETTERS,
        "miscount",
        "The (1), cat (1), sat (1), on (0), a (0), little (⟦3⟧), mat (1), that (2), night (1).\nAnswer: 10",
    ),
    "table": (
        LETTERS,
        "miscount",
        "| # | Word | Count |\n|---|---|---|\n| 1 | The | 1 |\n| 2 | cat | 1 |\n| 3 | sat | 1 |\n| 4 | little | 2 |\n| 5 | mat | 1 |\n| 6 | that | ⟦1⟧ |\n| 7 | night | 1 |\nAnswer: 8",
    ),
    "spelt and miscounted": (
        LETTERS,
        "miscount",
        '1. "The" - T, h, e: 1 t\n2. "cat" - c, a, t: 1 t\n3. "sat" - s, a, t: 1 t\n4. "little" - l, i, t, t, l, e: ⟦1⟧ t\n5. "mat": 1\n6. "that": 2\n7. "night": 1\nAnswer: 8',
    ),
    "recounted": (
        LETTERS,
        "miscount",
        '<think>"The": 1\n"cat": 1\n"sat": 1\n"little": ⟦1⟧\n"mat": 1\n"that": 2\n"night": 1\nTotal is 8.\n\nWait, "little" has two t\'s. So the total is 9.</think>Answer: 9',
    ),
    "running count": (
        LETTERS,
        "miscount",
        '"The": 1 (total 1)\n"cat": 1 (total 2)\n"sat": 1 (total 3)\n"little": 2 (total ⟦4⟧)\n"mat": 1 (total 5)\n"that": 2 (total 7)\n"night": 1 (total 8)\nAnswer: 8',
    ),
    "word passed over": (
        LETTERS,
        "omission",
        "- The: 1\n- cat: 1\n- ⟦little⟧: 2\n- mat: 1\n- that: 2\n- night: 1\nAnswer: 8",
    ),
    "last word left out": (
        LETTERS,
        "omission",
        "- The: 1\n- cat: 1\n- sat: 1\n- little: 2\n- mat: 1\n- that: 2\nTotal: ⟦8⟧\nAnswer: 8",
    ),
    "word taken twice": (
        LETTERS,
        "repetition",
        "- The: 1\n- cat: 1\n- sat: 1\n- ⟦sat⟧: 1\n- little: 2\n- mat: 1\n- that: 2\n- night: 1\nAnswer: 10",
    ),
    "word invented": (
        LETTERS,
        "miscopy",
        "- The: 1\n- cat: 1\n- sat: 1\n- ⟦at⟧: 1\n- little: 2\n- mat: 1\n- that: 2\n- night: 1\nAnswer: 10",
    ),
    "total": (
        LETTERS,
        "miscount",
        "- The: 1\n- cat: 1\n- sat: 1\n- little: 2\n- mat: 1\n- that: 2\n- night: 1\nSo the letter appears ⟦8⟧ times.\nAnswer: 8",
    ),
    "term dropped from the total": (
        LETTERS,
        "miscount",
        "- The: 1\n- cat: 1\n- sat: 1\n- little: 2\n- mat: 1\n- that: 2\n- night: 1\n⟦1 + 1 + 2 + 1 + 2 + 1 = 8⟧\nAnswer: 8",
    ),
    "misspelt": (BERRY, "miscopy", "Spell it: ⟦s-t-r-a-w-b-e-r-y⟧. There are 2 r's.\nAnswer: 2"),
    "misspelt one to a line": (
        BERRY,
        "miscopy",
        "1. s\n2. t\n3. r\n4. a\n5. w\n6. b\n7. e\n8. r\n9. ⟦y⟧\nAnswer: 2",
    ),
    "spelt right, counted wrong": (
        BERRY,
        "miscount",
        "S-T-R-A-W-B-E-R-R-Y\nThe letter r appears ⟦2⟧ times.\nAnswer: 2",
    ),
    "sentence": (
        WORDS,
        "miscount",
        '1. "The cat sees a dog." - 1\n2. "A fox finds the cat." - 1\n3. "The cat hears the old cat." - ⟦1⟧\nAnswer: 3',
    ),
    "sentence unquoted": (
        WORDS,
        "miscount",
        'Sentence 1: The cat sees a dog. (1 "cat")\nSentence 2: A fox finds the cat. (⟦0⟧ "cat")\nSentence 3: The cat hears the old cat. (2 "cat")\nAnswer: 3',
    ),
}


@pytest.mark.parametrize(("question", "reply"), SOUND.values(), ids=SOUND)
def test_sound_counting_draws_no_finding(question, reply):
    assert_diagnosed(question, reply, None)


@pytest.mark.parametrize(("question", "kind", "reply"), FAULTY.values(), ids=FAULTY)
def test_the_fault_is_found_where_it_is(question, kind, reply):
    assert_diagnosed(question, reply, kind)


def test_restoring_one_of_two_words_left_out_does_not_mend_the_answer():
    trace = reply_to(LETTERS, "- The: 1\n- sat: 1\n- little: 2\n- that: 2\n- night: 1\nAnswer: 7")
    found = [(each.kind, each.correct, each.mends_answer) for each in diagnose_trace(trace).findings]
    assert found == [("omission", "cat", False), ("omission", "mat", False)]
