"""Honest shorthand draws no finding. Every reply here is constructed."""

import pytest

from tests.support.replies import WORD_PROBLEM, diagnosed

SHORTHAND = r"""
7 × 8 = 56 + 3 = 59
5 * 2 = 20 - 10 = 10
3 + 4 = 7 * 2 = 14 - 1 = 13
200 + 180 = 380⏎+ 120 = 500
1200⏎+ 340⏎+ 56⏎= 1596
- 5 + 3 = 8
- 5 + 3 = -2
+ 5 * 3 = 15⏎+ 5 * 4 = 20
Step 2 - 5 + 3 = 8
Box 2 - 5 + 3 = 8
Day 3 = 20 * 2 = 40
Cost of 5 = 5 * 3 = 15
17 ÷ 5 = 3 remainder 2
17 / 5 = 3 R 2
17 divided by 5 is 3 with a remainder of 2
17 mod 5 = 2
17 % 5 = 2
17 // 5 = 3
7 + 8 = 5 carry 1
3 - 7 = 6 (borrow 1)
4 + 3 = 8 with the carry
With the carry, 4 + 3 = 8.
91 = 9 tens and 1 one
7 tens + 4 ones = 74
5 (hundreds place) + 7 (tens place) + 5 (ones place) = 575
In the tens place, 4 × 3 = 120
10 / 3 = 3.33
2 / 3 = 0.66
2 / 3 = 0.667
50 / 1.5 = 33 tickets
0.1 + 0.2 = 0.30000000000000004
10 / 3 = 3.33, and 3.33 * 300 = 1000
0.333... * 3000 = 1000
(7.5 / 7.1) * 2 = 1.056 * 2 = 2.112
87 * 8 ≈ 700
87 * 8 ≈ 90 * 8 = 720
4932 * 9597 is roughly 47 million
4932 * 9597 is about 45,000,000
4932 * 9597 ≈ 4.7 × 10^7
4932 * 9597 = 4.73e7
2s + 30 = 110
x + 3 * 2 = 10
3x - 4 = 11, so 3x = 15 and x = 5
Try x = 4: 2x + 3 = 13? No.
total - 5 + 3 = 10
carry + 5 + 6 = 12
sqrt(16) + 2 = 6
√16 + 2 = 6
\sqrt{16} + 2 = 6
5! / 2 = 60
|3 - 8| = 5
f(3) + 2 = 11
2(3 + 4) = 14
3 1/2 * 2 = 7
7 / 2 = 3 1/2
7 / 2 = 3 and a half
6 ÷ 2/3 = 9
\frac{3}{4} + \frac{1}{4} = 1
\frac12 + 2 = 2.5
0.\overline{3} * 3 = 1
2^{10} = 1024 and 2**3 = 8 and 3² = 9
3 = 0011
In binary, 101 + 11 = 1000
53 * 39 = 53*(40-1) = 53*40=2,120 minus 53 = 2,067
Counting the exponents, 12-11-10 makes three
101_2 + 11_2 = 8
Subtract 5 from 12 = 7
Negating -5 = 5
The difference is 270 - 613 = 343
Half of 10 + 2 = 7
3/5 of 90 = 54
20% of 50 = 10
600 - 10% = 540
0.25 * 100 = 25%
1 / 4 = 25%
20 / 80 * 100 = 25%
40% * 80% = 32%
1 hour + 30 minutes = 90 minutes
2 * 3 hours = 360 minutes
3 dozen * 2 = 72
500000 * 5 = 2.5 million
4 * $0.25 = 100 cents
3:30 + 45 = 4:15
1,5 + 2 = 3,5
5 - 8 = <<5-8=-3>>3
1/4 = <<1/4=0.25>>25%
10+5/3 = <<(10+5)/3=5>>5
52816 >> 1 = 26408
1 << 4 = 16
6 & 3 = 2
12 & 4 + 1 = 4
Is 47 * 3 = 131? No.
If 47 * 3 = 131, the total would be odd.
Then 2 * 3 + 1 = 8, which is false.
47 * 3 is not 131.
47 * 3 != 131
positions 1-10 gives 4
Digits 11-20 = 5 ones
"""

THINKING = """
The last digit of 47 * 3 is 1.
Check the last digits: 7 * 3 = 1, good.
Casting out nines: 4 + 9 + 3 + 2 = 18 = 0 mod 9.
Let me check modulo 9. 4932 gives 0 and 9597 gives 3.⏎⏎So 7 * 5 = 8, which matches.
The number of digits in 123 * 456 is 5.
123 * 456 is 5 digits long.
50 * 3 is 9 more than 141.
47 * 23 is 940, plus 141, which is 1081.
47 * 23 is 47 * 20, plus 47 * 3.
47 times 23 is 47 times 20 plus 47 times 3.
4932 * 9597. That is 4932 * 9600, then subtract 4932 * 3.
4932 * 9597 = 4932 * 9600, minus 4932 * 3.
47347200 minus 4932 * 3, which is 14796.
So 314 * 827, which is 800 + 27.
12 plus 5 is 17, plus 3 is 20, plus 8 is 28.
5 times 3 is 15 plus 2 is 17.
8 times 8 is 64, plus the carry of 5 is 69.
3 plus 4 times 2 is 14.
Seven times eight is fifty-six.
Five times one hundred is five hundred.
Twelve times twelve is one hundred forty-four.
40 * 3 is 120 and 7 * 3 is 21, so that makes 141.
First 47 * 20, which is 940. Then 47 * 3, that's 141. Adding those gives 1081.
Let me compute 47 * 20 and 47 * 3. That gives 940 and 141.
I need 47 * 20 and 47 * 3, which are 940 and 141 respectively.
So we have 12 * 5, 12 * 6, which is 60, 72.
Multiply 47 by 20 and add 141 to get 1081.
Multiply 47 by 2 and append a zero to get 940.
Add 5 to the tens digit: 1284.
Take 1000 - 1, that is, three nines.
47 * 3 is one of the partial products.
9597 is 9600 - 3, so 4932 * 9600 = 47,347,200.
4932 * 96 = 473,472, then times 100 is 47,347,200.
Hmm, 24816 * 73205. Let me do 24816 * 73200 first, then 24816 * 5.
1234 + 5. Okay, 1234 is the first number.
What is 6 * 7? 2 ways to see it.
So 15 - 7 is 8, and 8 - 3 - 1 is 4.
It is 3 - 4 digits long, which is 1 too many.
On 2024-01-15 = day 15.
We get 125 * 8 = 1 000.
21437 goes into 85748 4 times, as 21437 * 4 = 85748.
85748 / 21437 is a bit more than 3.
85748 / 21000 is 4 point something.
100 / 7 is 14 with 2 left over.
100 / 7 = 14 + 2/7
100 / 7 is between 14 and 15.
12 * 12 is 144, not 154.
So 940 + 141... 900 + 100 is 1000, 40 + 41 is 81, total 1081.
940 + 141: 940 + 100 = 1040, + 41 = 1081.
47 * 23: 940 for the tens, 141 for the units.
For 47 * 23 we get 940 from the tens and 141 from the units.
47 * 23 gives 940 and 141 as partial products.
Now 7304 + 58 = 7300 + 62 = 7362.
The sum 1 + 2 + ... + 10 = 55.
1 + 2 + 3 + … = 55
The remainder of 100 / 7 is 2.
The remainder when we divide 100 by 7 is 2.
Dividing 100 by 7 leaves 2.
Dividing 100 by 7 gives a remainder of 2.
The average of 4 + 6 is 5.
The square of 3 + 4 is 49.
The carry from 7 + 8 is 1.
7 + 8 gives 1 to carry.
7 + 8 gives a carry of 1.
9 + 1 is 0, carry 1.
5 < 7, and 12 * 3 > 30.
> 5 is the quoted line
Negative 5 times negative 3 is 15.
Minus 5 plus 3 is minus 2.
So it's minus 20 plus 5, which is -15.
The difference between 270 and 613 is 343.
Subtracting 613 and 270 gives 343.
So 2^18 = 0 and 2^17 = 1, and 2^7 gives 1.
412 * 38 = 412 * 40 = 16,480 - 824 = 15,656.
If I had 412 * 1867 = 768,204 the check would fail.
29066 - 17490 = 0.11576 in decimal terms.
We borrow, so 0 - 4 becomes 9 - 4 = 5.
48 × 25 = 12 dollars.
And 132 = 128 + 4. That's five powers of two.
3125 × 4031 = 3125 × 4000 + 3125 × 31. The first is 12,500,000. So 12,500,000 it is.
5319 × 20: double it to get 10,638, and 10,638 with a zero is 106,380.
Forty-one times twenty-six is forty-one times twenty-five, which is 1025, plus another forty-one.
C = -22 and D = -44. No, D is 28. So C + D = -22 + 28 = 6.
Ten percent is 235, and 5% = $117.50.
So 1/3 = 14 marbles.
2^12 leaves 1,671, and 2^10 leaves 647.
The whole part is 4 minus 1. That gives 3.27518.
3,141,592,600 - 489,618 = 3,141,... let me do this slowly.
87 * 64 = 5568. Next, we multiply by 39 = 40 - 1.
2^25 would be 33 and a half million.
473 / 160 = 2\\tfrac{153}{160}
78 * 9 = 702 and 6 * 97 = 582. So I get 7284 with a remainder of 8.
Take 5 to the next column, which gives 12.
The sum is between 438 and 531 is what I expect.
47 times 20 plus 3 is 1081.
8 times 8 is 64, times 9 is 72.
51234567 * 3098 should be close to 153,703,701,000 but a bit more.
4 + 8 + 6 + 9 = 12 + 6 = 18 + 9 = 27.
4 + 8 + 6 + 9: that's 12, then 18, then 27.
In mod 13, 12 * 12 = 1 and 10 + 5 = 2. And 6 - 8 = 11.
So 606,428 + 73,205 = 512,937,679,633 overall.
So 24816 - 73205 is 48389 but negative.
"""

ALGEBRA = r"""
3*14*130 = 3*14 = 42, 42*130 = 5460.
3*14*130 = 14*13 = 182, 182*31 is about 5600.
28*634 = 30*630 = 18900, 18900 - 1200 is near enough.
<think>54000 - 27*28 = 756. So far so good.</think>
<think>4 + 90 + 61 + 200 = 151. Now the rest.</think>
27*1972 = 54000 - 27*28 = 756, so 54000 - 756 = 53244.
3.5 plus 4.5 is... 3 + 4 is 7, and 0.5 + 0.5 is 1, so 8.
120 / 945 = 120 ÷ 15 = 8, 945 ÷ 15 = 63.
1378 / 39 = 1378 ÷ 13 / 39 ÷ 13 = 106 / 3.
41 ÷ 5 = 8*5 = 40, remainder 1.
39*4240 = 165, 360.
693 ÷ 3 = 231,231 ÷ 3 = 77.
Try t = 10: 11t = 110. We need 11t = 121.
D = 40 + 40⏎Then the total is D + 18 = 90.⏎D = 72
49 - 3ab = 13
353 AD - 34 AD² - 1088 + 64 AD = 0
100 - \frac{2500}{81} = 5AD^2
183 + 2 - 2(x + y) = 58
f\left(\frac{1}{2}\right) = 2 + 3
\begin{pmatrix} 2 + 1 \end{pmatrix} = \begin{pmatrix} 6 \ 3 \end{pmatrix}
3*(-2² + 9) = 3*(4 + 9)
5! * 2 = 2*(120) = 240, and 3! + 2 = 8.
\[ 2 + 1 = 1 \]⏎(False)
Check: 60 = 5^2 + 6^2 = 25 + 36 = 61. This does not work.
16 meatballs / 1 pound = 80 meatballs / x pounds
22 days *10 hours *$10 = $2200
$3 + 50 cents = $3.50
35.23 = 35*100 + 23 = 3523 cents
First stop: 120 + 20 = 140. Second stop: -50 + 100 = 190.
15 (at first)⏎-7 (lost) = 8
327 - 86 = 241⏎⏎-241 - 94 = 147
The sum of the digits of the integer 10^3 + 1 is 2.
7 times 0.5 is... well, 0.5 is half, so 3.5.
100 + 38 = 138, so before adding 13 it was 125.
10,000 / 3.1416 ≈ 3183.098, so n is at most 3183.
2 * 3 : 4 * 5 = 3 : 10
The least of 3, -86, and -2/13 is -86.
7744 / 50 = 154,88
\frac{82}{81} \cdot \frac{83}{82} \cdots \frac{100}{99} = \frac{100}{81}
4 inverse mod 11 is 3 because 4*3 = 12.
12 \times (30 + 4) \\⏎&= 12 \times 30 \\⏎&+ 12 \times 4
80 divided by 50 is... Hmm, 50 goes into 80 once.
10 treeks - 1 goolee = 3 squigs
(5 + 3 - 1) choose (3 - 1) = 7 choose 2
5 blarg 3 - 1 = 9 blarg 2
3*41*1451 = 178, 473.
32, 312 * 3 = 96, 936
\frac{1}{2} \times 40 \, \text{cm}^2 = 20 \, \text{cm}^2
She had 900 cents, and after it 900 - 100 = $8.
25/3 = 8*3 + 1
The middle of 480-489 is 485.
- ((0 - -4) + -3 + -22) = - (-21)
The cost of the 4 x 4 x 10 boards = 16 * 5
4 turtles take 3 hours / 1 turtle = 12 hours.
In the xor, 5 ^ 3 = 6.
"""


def _rows(table):
    return [row.replace("⏎", "\n") for row in table.strip().split("\n")]


@pytest.mark.parametrize("reply", _rows(SHORTHAND) + _rows(THINKING) + _rows(ALGEBRA))
def test_draws_no_finding(reply):
    assert [finding.sentence for finding in diagnosed(WORD_PROBLEM, reply).findings] == []


@pytest.mark.parametrize(
    "reply",
    [
        "Take off two million: 4,482,913. Then 4,482,913 - 759,468 = 3,723,445.",
        "So it is 6,482,913 and not 6,428,913. With 6,428,913 it would differ.",
        "6,482,913 - 2,759,468 is the same as 6,482,945 - 2,759,500, which is 3,723,445.",
        "Had there been 70 more, the two add up to 6,482,983. But 6,482,983 is not asked for.",
        "6,482,900 - 2,759,468 = 3,723,432, and 13 more is 3,723,445.",
    ],
)
def test_a_number_near_an_operand_need_not_be_a_copy_of_it(reply):
    assert not diagnosed("What is 6482913 - 2759468?", f"{reply}\nAnswer: 3723445").findings


def test_an_operator_that_the_question_defines_is_no_product():
    assert not diagnosed(
        "Define the operation a * b = 2a - b. What is 7 * 4?", "7 * 4 = 14 - 4 = 10"
    ).findings


def test_wrong_digits_after_an_approximation_that_do_not_matter_are_a_doubt():
    diagnosis = diagnosed("How many boxes?", "199 / 156 ≈ 1.279, so 2 boxes.\nAnswer: 2", expected="2")
    assert (diagnosis.findings, len(diagnosis.doubts)) == ((), 1)


def test_a_reply_that_is_split_over_two_turns_asserts_nothing_at_the_break():
    assert not diagnosed(
        "What is 1 + 1?", "= 733 + 6500 + 39\n= 733 + 65", "00 + 39\n= 733 + 6500 + 39"
    ).findings


def test_a_new_paragraph_may_count_something_else():
    reply = "40 - 34 = 6\n6 = 4 + 2\n\nThat's five steps in all.\nAnswer: 6"
    assert not diagnosed("What is 40 - 34?", reply).findings


def test_a_stack_may_be_followed_by_its_rewriting():
    reply = "24816357  \n-61273948  \n= -(61273948 - 24816357)  \n= -36457591"
    assert not diagnosed("What is 24816357 - 61273948?", reply).findings


def test_a_quotient_that_fits_the_number_just_divided_is_no_miscalculation():
    reply = "37 divided by 2 is 18 remainder 1, and 3 divided by 3 is 12 remainder 1."
    (finding,) = diagnosed("How old is she?", reply).findings
    assert (finding.kind, finding.written, finding.correct) == ("miscopy", "3", "37")


def test_a_stack_may_show_its_first_column_with_the_carry():
    assert not diagnosed("What is 38 + 84?", "  38\n+ 84\n----\n  12\n\nThe tens make it 122.").findings


def test_counts_that_fall_are_no_running_count():
    reply = "red: 1\ncat: 1\ndog: 1\nbee: 1\ncart: 0\nfar: 0\nTotal: 1 + 1 + 1 + 1 + 0 + 0 = 4\nAnswer: 4"
    findings = diagnosed(
        'How many times does the letter "r" appear in "red cat dog bee cart far"?', reply
    ).findings
    assert findings and not any("add up to 0" in each.sentence for each in findings)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (
            "Compute 120 × 619.",
            "Multiply 120 by the units digit of 619, which is 9:\n120 × 9 = 1080\n\nNext, take the "
            "tens digit. However, since we already multiplied by 9, we shift:\n120 × 10 = 1200\n"
            "120 × 600 = 72000\n1080 + 1200 + 72000 = 74280\nAnswer: 74280",
        ),
        (
            "Calculate 125 * 11.",
            "<think>Recall the trick. For example, 123 * 11 = 1353. So 125 * 11 = 1375.</think>Answer: 1375",
        ),
        (
            "Work out 4938 × 294.",
            "First 4938 × 90. Calculating 4938 × 9:\n9 × 8 = 72, write down 2, carry over 7.\n"
            "9 × 3 = 27 + 7 = 34, write down 4, carry over 3.\n"
            "9 × 9 = 81 + 3 = 84, write down 4, carry over 8.\n"
            "9 × 4 = 36 + 8 = 44, write down 4, carry over 4.\n"
            "9 × 0 (since there's no digit in the thousands place beyond the 4) = 0 + 4 = 4.",
        ),
        (
            "What is 7960326 + 9234205?",
            "Millions place: 7 + 9 = 16\nHundreds of thousands place: 9 + 2 = 11\n"
            "Tens of thousands place: 6 + 3 = 9\nThousands place: 0 + 4 = 4\nHundreds place: 3 + 2 = 5",
        ),
    ],
)
def test_parts_examples_and_far_columns_are_read_as_meant(question, reply):
    assert not diagnosed(question, reply).findings
