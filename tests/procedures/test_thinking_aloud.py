"""Replies that ramble, suppose, start again and correct themselves. Every reply is constructed."""

# ruff: noqa: E501

import pytest

from tests.procedures.unread import assert_nothing_sound_accused
from tests.support.marked import assert_diagnosed

ADD = "What is 58736 + 27489?"
SUBTRACT = "What is 7003 - 2867?"
FARMER = 'How many times does the letter "r" appear in the text: "the farmer carried four barrels of cherries across the narrow bridge"?'
ONES = "How many ones are in the sequence 110100111011010111001011?"
MULTIPLY = "What is 6384 * 275?"
SEAMSTRESS = 'How many times does the letter "s" appear in the text: "Sam says the seamstress sews six dresses as soon as she is asked"?'
BITS = "How many 1 bits are there in the binary representation of the number 2893?"
COULD = 'How many times does the letter "o" appear in the text: "so long as we could go on"?'
HALVES = "".join(f"{2893 >> k} ÷ 2 = {(2893 >> k) / 2:g}, remainder {2893 >> k & 1}.\n" for k in range(12))
BORROWING = "<think>857964 - 324721. From the rightmost digit: 4 - 1 is 3. 6 - 2 is 4. 9 - 7 is 2. {} 5 - 2 is 3. 8 - 3 is 5. Putting it together: 533243.</think>Answer: 533243"
TATTOO = 'How many times does the letter "t" appear in the text: "the tattoo artist waits"?'

SOUND = {
    "the end of a word, past its last hit": (
        TATTOO,
        '<think>"the": one t.\n"tattoo": three t. Then "oo" has no t.\n"artist": two t.\n"waits": one t, in "its" - no t after that.\nSo 7 in total.</think>Answer: 7',
    ),
    **{
        f"after a chain, {name}": (BITS, f"<think>{HALVES}{text}\nThat makes 7 ones.</think>Answer: 7")
        for name, text in {
            "the remainders in the order found": "The remainders are: 1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1.",
            "the remainders padded": "The remainders, padded, are: 1 0 1 1 0 0 1 0 1 1 0 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0",
            "the leading bit apart": "A 1 first, and the remainders before it are: 0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 1.",
            "groups from the right": "The remainders in fours, lowest first: 1101 0100 1011.",
            "a complement": "With the remainders flipped, the binary string is 010010110010.",
            "another number": "The remainders of 4000 are: 111110100000.",
        }.items()
    },
    "products told with a colon": (
        "What is 7643 * 4?",
        "7643 × 4\nMultiply 3 by 4: 12, write 2, carry 1.\nMultiply 4 by 4: 16, plus 1 is 17, write 7, carry 1.\nMultiply 6 by 4: 6 × 4 = 24, plus 1 is 25, write 5, carry 2.\nMultiply 7 by 4: 28 + 2 = 30.\nSo the result is 30572.\nAnswer: 30572",
    ),
    "a last zero set aside": (
        "What is 4380 * 6?",
        "4380 × 6: 8 × 6 = 48, write 8, carry 4. 3 × 6 = 18 + 4 = 22, write 2, carry 2. 4 × 6 = 24 + 2 = 26. And 0 × 6 = 0 at the end. So the result is 26280.\nAnswer: 26280",
    ),
    "the units multiplied last": (
        "What is 4381 * 6?",
        "4381 × 6: 8 × 6 = 48, write 8, carry 4. 3 × 6 = 18 + 4 = 22, write 2, carry 2. 4 × 6 = 24 + 2 = 26. And 1 × 6 = 6 at the end. So the result is 26286.\nAnswer: 26286",
    ),
    "a column worked through another difference": (
        "What is 857964 - 324721?",
        BORROWING.format("Then 7 - 4 leaves what 10 - 7 does, and 10 - 7 is 3."),
    ),
    "the smaller number on top, and the complement taken": (
        "What is 4315 - 7524?",
        "Units: 5 - 4 = 1. Tens: 1 - 2 needs a borrow, 11 - 2 = 9. Hundreds: 2 - 5, borrow, 12 - 5 = 7. Thousands: 3 - 7, borrow, 13 - 7 = 6. So we have 6791 with a borrow left over, and 10000 - 6791 = 3209.\nAnswer: -3209",
    ),
    "the last column worked again with the carry that it was due": (
        "What is 7643 * 4?",
        "4 × 3 = 12, write 2, carry 1\n4 × 4 = 16 + 1 = 17, write 7, carry 1\n4 × 6 = 24 + 1 = 25, write 5, carry 2\n4 × 7 = 28, carry 2\n4 × 7 = 28 + 2 = 30\nSo 30572.\nAnswer: 30572",
    ),
    "the words numbered": (
        COULD,
        "Hmm. so (1), long (2), as (3), we (4), could (5), go (6), on (7). That is 7 words, and I made a mistake about 3 of them earlier.\nAnswer: 5",
    ),
    "a supposed slip": (
        ADD,
        "Units: 6 + 9 = 15, write 5, carry 1. Tens: 3 + 8 + 1 = 12, write 2, carry 1. Hundreds: 7 + 4 + 1 = 12, write 2, carry 1. Thousands: 8 + 7 + 1 = 16, write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. If I had dropped the carry there I would write 7, and get 76225. But the sum is 86225.\nAnswer: 86225",
    ),
    "an estimate before the result": (
        ADD,
        "Units: 6 + 9 = 15, write 5, carry 1. Tens: 3 + 8 + 1 = 12, write 2, carry 1. Hundreds: 7 + 4 + 1 = 12, write 2, carry 1. Thousands: 8 + 7 + 1 = 16, write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. So the total should be near 86000, and indeed it is 86225.\nCheck mod 9: the digits 5 + 8 + 7 + 3 + 6 = 29, 2 + 9 = 11, 1 + 1 = 2. The other: 2 + 7 + 4 + 8 + 9 = 30, 3 + 0 = 3. 2 + 3 = 5. The result: 8 + 6 + 2 + 2 + 5 = 23, 2 + 3 = 5. Good.\nAnswer: 86225",
    ),
    "first and last digits only": (
        ADD,
        "First the last digit: 6 + 9 = 15, so the answer ends in 5. The leading digits 5 + 2 = 7, or 8 with a carry. So the result is between 70000 and 90000. Now 58736 + 27000 = 85736, plus 489 is 86225.\nAnswer: 86225",
    ),
    "carries added afterwards": (
        ADD,
        "Without carrying, the columns: ones 6 + 9 = 15, tens 3 + 8 = 11, hundreds 7 + 4 = 11, thousands 8 + 7 = 15, ten-thousands 5 + 2 = 7. Keeping only the last digits gives 75115. The carries are worth 11110. 75115 + 11110 = 86225.\nAnswer: 86225",
    ),
    "the carry taken first": (
        ADD,
        "Ones: 6 + 9 = 15. Write 5, carry 1. Tens: take the carry first, 1 + 3 = 4, then 4 + 8 = 12. Write 2, carry 1. Hundreds: 1 + 7 = 8, 8 + 4 = 12. Write 2, carry 1. Thousands: 1 + 8 = 9 and then 9 + 7 = 16. Write 6, carry 1. Last: 1 + 5 = 6, 6 + 2 = 8.\nSo the digits from the right are 5, 2, 2, 6, 8, which gives 86225.\nAnswer: 86225",
    ),
    "so far, of something else": (
        ADD,
        "Ones: 6 + 9 = 15, write 5, carry 1. So far: 5\nTens: 3 + 8 + 1 = 12, write 2, carry 1. So far we have used 36 and 89.\nHundreds: 7 + 4 + 1 = 12, write 2, carry 1. So far so good, 736 + 489 = 1225.\nThousands: 8 + 7 + 1 = 16, write 6, carry 1.\nTen-thousands: 5 + 2 + 1 = 8, and write 86225 as the result.\nAnswer: 86225",
    ),
    "a question": (
        ADD,
        "Ones: 6 + 9 = 15. Is it carry 5 and write 1? No, write 5 and carry 1. Tens: 3 + 8 + 1 = 12. Write 2 carry 1. Hundreds: 7 + 4 + 1 = 12. Write 2, carry 1. Thousands: 8 + 7 + 1 = 16. Write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. Could it be 86325? No. It is 86225.\nAnswer: 86225",
    ),
    "other operands on purpose": (
        SUBTRACT,
        "Use 6999 instead, so no borrowing. Ones: 9 - 7 = 2. Tens: 9 - 6 = 3. Hundreds: 9 - 8 = 1. Thousands: 6 - 2 = 4. So we get 4132. Add back 4: 4136.\nAnswer: 4136",
    ),
    "long division": (
        "What is 98532 / 23?",
        "```\n     4284\n    -----\n23 | 98532\n     92\n     --\n      65\n    - 46\n    ----\n      193\n    - 184\n    -----\n        92\n      - 92\n      ----\n         0\n```\nAnswer: 4284",
    ),
    "long division from the left": (
        "What is 98532 / 23?",
        "```\n  98532\n- 92\n-----\n   6532\n-  46\n-----\n   1932\n-  184\n-----\n     92\n```\nAnswer: 4284",
    ),
    "one count for a list of words": (
        FARMER,
        'The text has 11 words. Words with double r: "carried", "barrels", "cherries", "narrow". That\'s 4 words, so 8 r\'s. Then "farmer" has 2, and "four", "across", "bridge" have 1 each, so 3 r\'s. Total 8 + 2 + 3 = 13.\nAnswer: 13',
    ),
    "a recount backwards": (
        FARMER,
        'Let me split in two halves.\n"the farmer carried four barrels" has 2 + 2 + 1 + 2 = 7 r\'s.\n"of cherries across the narrow bridge" has 2 + 1 + 2 + 1 = 6 r\'s.\nSo 13. Recount backwards: bridge (1), narrow (3), across (4), cherries (6), barrels (8), four (9), carried (11), farmer (13). Yes.\nAnswer: 13',
    ),
    "a count that is built up": (
        FARMER,
        '"farmer" has two r\'s and one a. "carried" has two r\'s, and "four" has one, which makes five r\'s. "barrels" has two, giving seven r\'s. "cherries" has 2 e\'s and 2 r\'s. "across" has two s\'s but only one r. "narrow" has one r, then another r, so two. "bridge" has one r, for a grand total of 13 r\'s.\nAnswer: 13',
    ),
    "a word changed on purpose": (
        FARMER,
        'Let me be careful, "barrels" is b-a-r-r-e-l-s, not b-a-r-e-l-s. And "cherries" is c-h-e-r-r-i-e-s, from c-h-e-r-r-y. "carried" comes from carry, c-a-r-r-y. "farmer" without the r\'s is f-a-m-e. Removing all r\'s: "the fame caied fou baels of cheies acoss the naow bidge". That has 55 characters versus 68. So 13. Just the r words: "farmer carried four barrels cherries across narrow bridge".\nAnswer: 13',
    ),
    "what people say": (
        'How many r\'s are in "strawberry"?',
        's-t-r-a-w-b-e-r-r-y. People often say there are 2 r\'s, because "berry" has 2 r\'s. But "straw" has one. If it were spelled s-t-r-a-w-b-e-r-y it would have 2. So there are 3 r\'s.\nAnswer: 3',
    ),
    "a piece of the sequence": (
        ONES,
        "Split into fours: 1101 0011 1011 0101 1100 1011. That's 3, 2, 3, 2, 2, 3 = 15.\nSplit into sixes: 110100 (3), 111011 (5), 010111 (4), 001011 (3). 15.\nSwap zeros and ones: 001011000100101000110100 has 9 ones. 24 - 9 = 15.\nThe first 20 are 11010011101101011100, with 12 ones, and the rest 1011 adds 3.\nAnswer: 15",
    ),
    "a listing broken off": (
        ONES,
        "Runs of ones: 11, 1, 111, 11, 1, 111, 1, 11. Lengths 2, 1, 3, 2, 1, 3, 1, 2. Sum 15. Reverse it: 110100111010110111001011. Hmm that is the reverse, same count.\nLet me go again 1,1,0,1,0,0,1,1,1,0,1,1,0,1,0,1,1,1,0,0 — wait let me use groups instead.\n1101 → 3\n0011 → 2 → 5\n1011 → 3 → 8\nHmm, restart.\n1101 → 3\n0011 → 2 → 5\n1011 → 3 → 8\n0101 → 2 → 10\n1100 → 2 → 12\n1011 → 3 → 15\nAnswer: 15",
    ),
    "the count of something else": (
        'How many times does the word "the" appear in the text: "the cat and the dog went to the other theatre, then the bird left"?',
        '"the cat" - 1. "the dog" - 2. "the other" - 3; "other" contains t-h-e but isn\'t the word. "theatre" has the in it, 1 time as a substring, doesn\'t count. "then" - no. "the bird" - 4. As a substring it appears 7 times. As a word, 4.\nAnswer: 4',
    ),
    "a complement": (
        "Convert 217 to binary.",
        "217 - 128 = 89, 89 - 64 = 25, 25 - 16 = 9, 9 - 8 = 1. The remainders in order for 217 in binary are 10011011, which must be reversed. If 217 in binary were 11011011 it would be 219. The two's complement of 217 in binary is 00100111. Is 217 in binary 11011001? Yes. 217 in hex is D9, and in binary 13 is 1101 and 9 is 1001. In binary, 217 = 1101 followed by 1001.\nAnswer: 11011001",
    ),
    "pieces of a copy": (
        "Repeat these digits exactly: 83920174650192837465",
        "In groups of four: 8392 0174 6501 9283 7465. The first sixteen are 8392017465019283, then 7465. The last 17 are 20174650192837465.\nAnswer: 83920174650192837465",
    ),
    "listed digits, and how many": (
        "What is 48395 + 76827 + 19564?",
        "Ones: 5, 7, 4. That's 3 digits, adding to 16. Write 6, carry 1.\nTens: 9, 2, 6. It's 17, 18 with the carry. Write 8, carry 1.\nHundreds: 3, 8, 5 give 16, and 17. Write 7, carry 1.\nThousands: 8, 6, 9 → 24 including the carry. Write 4, carry 2.\nTen-thousands: 4, 7, 1 → 14.\nThe digits: 6, 8, 7, 4, 14 gives 144786.\nAnswer: 144786",
    ),
    "crosses for the shift": (
        MULTIPLY,
        "```\n     6384\n   x  275\n   ------\n    31920\n   44688x\n  12768xx\n  -------\n  1755600\n```\nAnswer: 1755600",
    ),
    "partial products added in stages": (
        MULTIPLY,
        "```\n     6384\n   x  275\n   ------\n    31920\n + 446880\n   ------\n   478800\n+ 1276800\n  -------\n  1755600\n```\nAnswer: 1755600",
    ),
    "a mean in the row of totals": (
        "A shop sold things. What is the revenue?",
        "| Item | Price | Quantity | Revenue |\n|---|---|---|---|\n| A | 120 | 3 | 360 |\n| B | 15 | 10 | 150 |\n| Total | 39.2 | 13 | 510 |\n\nThe revenue is 510 at a mean price of 39.2.\nAnswer: 510",
    ),
    "a count that starts again": (
        SEAMSTRESS,
        '<think>Word 1 "Sam": 1\nWord 2 "says": 2, up to 3.\nWord 4 "seamstress": positions 1, 5, 9 and 10. 4.\nWord 5 "sews": 2.\nWord 6 "six": 1.\nThat\'s the first half, 10. Second half, from zero:\n"dresses": 3, so 3.\n"as": 1, so 4.\n"soon": 1, so 5.\n"as": 1, so 6.\n"she": 1, so 7.\n"is": 1, so 8.\n"asked": 1, so 9.\nHmm, 10 + 9 = 19.</think>\nAnswer: 19',
    ),
    "running totals after the groups": (
        ONES,
        "<think>1101 0011 1011 0101 1100 1011. Running totals 3, 5, 8, 10, 12, 15. Hmm, zeros: 1, 2, 1, 2, 2, 1.</think>\nAnswer: 15",
    ),
    "the next piece of work": (
        "A farm has 4786 hens and buys 3597 more, then sells 1200. How many are left?",
        "<think>4786 + 3597. Ones: 6 + 7 = 13, carry 1. Tens: 8 + 9 + 1 = 18, carry 1. Hundreds: 7 + 5 + 1 = 13, carry 1. Thousands: 4 + 3 + 1 = 8. So after selling the answer is 7183. Wait, I skipped a step: 8383 - 1200 = 7183.</think>\nAnswer: 7183",
    ),
    "powers of two listed beside the number": (
        BITS,
        "2893 needs 2048, 1024, 512, 256, 128, 64 and 32 to hand. It is 101101001101.\nAnswer: 7",
    ),
    "a mask and a neighbour": (
        BITS,
        "<think>2893 is 101101001101. 2893 & 255 = 01001101. Clearing the lowest one gives 101101001100.</think>Answer: 7",
    ),
    "positions that look like a hexadecimal digit": (
        BITS,
        "<think>0xB4D: B is 1011, 4 is 0100, D is 1101. Bits 5 to 8: 0100.</think>Answer: 7",
    ),
}

FAULTY = {
    "remainders that run on": (
        BITS,
        "assembly",
        f"<think>{HALVES}Read upwards, the binary number is:\n\n⟦1 0 1 1 1 0 1{' 0' * 60}⟧</think>Answer: 5",
    ),
    "remainders misjoined, and then doubted": (
        BITS,
        "assembly",
        f"<think>{HALVES}The remainders, last first, are ⟦1,0,0,0,0,0,1,1,1,0,0,0,0,1,0,1⟧.\nLet me lay that out more neatly, from the top of the list down to the bottom: 101101001101. So 7 ones.</think>Answer: 7",
    ),
    "a word of the text that would elsewhere suppose": (
        COULD,
        "miscount",
        '- "so" has 1\n- "long" has 1\n- "could" has ⟦2⟧\n- "go" has 1\n- "on" has 1\nAnswer: 6',
    ),
    "bare counts in words": (
        COULD,
        "miscount",
        "- so: one\n- long: ⟦two⟧\n- could: one\n- go: one\n- on: one\nAnswer: 6",
    ),
    "a heading word in a table": (
        COULD,
        "miscount",
        "| 1 | so | 1 |\n| 2 | long | 1 |\n| 5 | could | 1 |\n| 6 | go | 1 |\n| 7 | on | 1 |\nThe total is ⟦4⟧.\nAnswer: 4",
    ),
    "columns joined by and": (
        "What is 586 + 379?",
        "carry",
        "Ones: 6 and 9 make 15, carry 1.\nTens: ⟦8 and 7⟧ make 15, write 5, carry 1.\nHundreds: 5 and 3 make 8, and the carried 1 brings it to 9.\nAnswer: 955",
    ),
    "the carry makes too little": (
        "What is 874 * 6?",
        "carry",
        "4 times 6 is 24, write 4, carry 2. 7 times 6 is 42, and 2 makes 44, write 4, carry 4. 8 times 6 is 48, and the carry makes ⟦51⟧. So 5144.\nAnswer: 5144",
    ),
    "a carry dropped, and the column worked again": (
        ADD,
        "carry",
        "<think>Units: 6 + 9 = 15, write 5, carry 1. Tens: 3 + 8 + 1 = 12, write 2, carry 1. Hundreds: ⟦7 + 4 + 0⟧ = 11, write 1, carry 1. Thousands: 8 + 7 + 1 = 16, write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. So 86125.\nCheck: 86125 - 27489 = 58636. Hmm, that's 100 too small. Redo the hundreds: 7 + 4 + 1 = 12. So 86225.</think>\nAnswer: 86225",
    ),
    "joined wrongly, then noticed": (
        ADD,
        "assembly",
        "<think>Units: 6 + 9 = 15, write 5, carry 1. Tens: 3 + 8 + 1 = 12, write 2, carry 1. Hundreds: 7 + 4 + 1 = 12, write 2, carry 1. Thousands: 8 + 7 + 1 = 16, write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. So that's ⟦86252⟧. Wait, it has to end in 5. Reading again: 86225.</think>\nAnswer: 86225",
    ),
    "a misread digit that a check shows up": (
        ADD,
        "miscopy",
        "<think>Units: 6 + 9 = 15, write 5, carry 1. Tens: 3 + ⟦6⟧ + 1 = 10, write 0, carry 1. Hundreds: 7 + 4 + 1 = 12, write 2, carry 1. Thousands: 8 + 7 + 1 = 16, write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. So 86205. Let me verify another way: 58736 + 27000 = 85736, + 489 = 86225. Hmm, now I get 86225. Let me look at the tens again. The digit is 8. So 86225.</think>\nAnswer: 86225",
    ),
    "a dropped carry beside an estimate": (
        ADD,
        "carry",
        "<think>Units: 6 + 9 = 15, write 5, carry 1. Tens: 3 + 8 + 1 = 12, write 2, carry 1. Hundreds: ⟦7 + 4⟧ = 11, write 1, carry 1. Thousands: 8 + 7 + 1 = 16, write 6, carry 1. Ten-thousands: 5 + 2 + 1 = 8. So it should be about 86000, and the digits give 86125. Fine.</think>\nAnswer: 86125",
    ),
    "a miscount that reaches a total, then a recount": (
        SEAMSTRESS,
        "miscount",
        "<think>Sam (1), says (2), seamstress (⟦3⟧), sews (2), six (1), dresses (3), as (1), soon (1), as (1), she (1), is (1), asked (1). That's 18. Let me double-check seamstress: s-e-a-m-s-t-r-e-s-s. That's four. So 19.</think>\nAnswer: 19",
    ),
    "one miscount in a tally read in pieces": (
        'How many times does the letter "a" appear in the text: "a caravan of traders gathered at the bazaar and waited for a calm day"?',
        "miscount",
        '<think>\n"a": 1.\n"caravan": the second letter is a, that\'s 1; fourth is a, that\'s 2; sixth is a, that\'s 3.\n"traders": 1.\n"gathered": I first thought of "gather", one a; the suffix has no a.\n"at": 1.\n"bazaar": no a at the start, but three later.\n"and": 1.\n"waited": doesn\'t have an a at the end but has one second.\n"a": 1.\n"calm": 1.\n"day": ⟦0⟧.\nHmm, so 14.\n</think>\n<answer>14</answer>',
    ),
    "a miscopy that is noticed": (
        ONES,
        "miscopy",
        "<think>Groups: ⟦1101 0011 1011 0101 1100 1001⟧. Counts 3, 2, 3, 2, 2, 2 = 14. Wait, the last group is 1011 in the original. So 15.</think>\nAnswer: 15",
    ),
    "a count in words": (
        BITS,
        "miscount",
        "<think>1011 0100 1101. So 1011 has ⟦two⟧, 0100 has one, and 1101 has three. Total 6.</think>Answer: 6",
    ),
    "a partial product worked out and never added": (
        "What is 1234 * 567?",
        "omission",
        "Times 500 it comes to 617000, times 60 to 74040, and times 7 to 8638.\n⟦617000 + 8638⟧ = 625638\nAnswer: 625638",
    ),
}

# The role of the marked number would be a guess.
UNREAD = {
    "one wrong count in a list for the groups": (
        BITS,
        "miscount",
        "<think>2893 = 1011 0100 1101. The groups have 3, 1 and ⟦2⟧ ones, so 6 in total.</think>Answer: 6",
    ),
    "the end of a word denied its letter": (
        TATTOO,
        "miscount",
        '<think>"the": one t.\n"tattoo": it opens with a t. Then "attoo" - ⟦no⟧ "t"s after that.\n"artist": two t.\n"waits": one t.\nSo 5 in total.</think>Answer: 5',
    ),
    "a product on wrong digits from the start": (
        "What is 7643 * 4?",
        "miscopy",
        "<think>7643 × 4:\n⟦9⟧ × 4 = 36, write 6, carry 3.\n2 × 4 = 8, plus 3 is 11, write 1, carry 1.\n6 × 4 = 24, plus 1 is 25, write 5, carry 2.\n1 × 4 = 4, plus 2 is 6.\nSo the result is 30572.</think>Answer: 30572",
    ),
    "a column of other digits, in a pass that ends right": (
        "What is 857964 - 324721?",
        "miscopy",
        BORROWING.format("⟦11 - 9⟧ is 2.").replace("5 - 2 is 3", "6 - 0 is 6"),
    ),
    "a wrong remainder in a chain": (
        "How many 1 bits are there in the binary representation of the number 7351942?",
        "arithmetic",
        "<think>\n7351942 → 3675971 (0) → 1837985 (1) → 918992 (1) → 459496 (0) → 229748 (0) → 114874 (0) → 57437 (0) → 28718 (1) → 14359 (0) → 7179 (1) → 3589 (1) → 1794 (⟦0⟧) → 897 (0) → 448 (1) → 224 (0) → 112 (0) → 56 (0) → 28 (0) → 14 (0) → 7 (0) → 3 (1) → 1 (1) → 0 (1). So 9 ones.\n</think>\n<answer>9</answer>",
    ),
}


@pytest.mark.parametrize("opening", ["", "Hmm. "])
@pytest.mark.parametrize(("question", "reply"), SOUND.values(), ids=SOUND)
def test_sound_work_draws_no_finding(question, reply, opening):
    assert_diagnosed(question, opening + reply, None)


@pytest.mark.parametrize(("question", "kind", "reply"), FAULTY.values(), ids=FAULTY)
def test_a_slip_that_is_borne_out_is_found_where_it_is(question, kind, reply):
    assert_diagnosed(question, reply, kind)


@pytest.mark.parametrize(("question", "_kind", "reply"), UNREAD.values(), ids=UNREAD)
def test_a_slip_that_is_not_read_leaves_the_work_before_it_unaccused(question, _kind, reply):
    assert_nothing_sound_accused(question, reply)
