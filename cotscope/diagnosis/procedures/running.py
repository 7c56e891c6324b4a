"""A running count in prose that passes over a word or adds wrongly, and ends at the wrong answer."""

from itertools import pairwise

from cotscope.diagnosis.procedures.subjects import Subject
from cotscope.diagnosis.procedures.witness import Witness
from cotscope.diagnosis.seam import Fault
from cotscope.read.procedures.running import Link, read_running_counts
from cotscope.read.procedures.words import Text
from cotscope.read.tokens import Passage

_FEWEST_LINKS = 4


def lost_count(subject: Subject, witness: Witness, answer: int, truth: int) -> Fault | None:
    """The one wrong link of a chain that starts true, if it accounts exactly for the answer."""
    text = subject.text
    if text is None or answer == truth:
        return None
    hits = {word for word in text.places if subject.weight((word,))}
    for passage in witness.work.passages:
        for chain in read_running_counts(passage.tokens, text, hits):
            if len(chain) < _FEWEST_LINKS or chain[-1].count != answer:
                continue
            true = [subject.counts_through(link.place, (link.word.text,)) for link in chain]
            errors = [link.count - counts[0] for link, counts in zip(chain, true, strict=True)]
            wrong = [index for index, (then, now) in enumerate(pairwise(errors), 1) if then != now]
            numbers_words = all(link.count == link.place + 1 for link in chain)
            if errors[0] or len(wrong) != 1 or errors[-1] != answer - truth or numbers_words:
                continue
            before, link = chain[wrong[0] - 1 : wrong[0] + 1]
            # To leave out a capital is a reading of the question.
            lower_case = true[wrong[0]][1] - true[wrong[0] - 1][1]
            if link.count - before.count != lower_case and not witness.is_aside(passage.span(link.token)):
                return _fault(subject, text, passage, before, link, link.count - errors[-1])
    return None


def _fault(subject: Subject, text: Text, passage: Passage, before: Link, link: Link, due: int) -> Fault:
    passed = [word for word in text.words[before.place + 1 : link.place] if subject.weight((word,))]
    if passed and link.count == before.count + subject.weight((link.word.text,)):
        sentence = f'"{passed[0]}" was passed over before this, so the running count should stand at {due}'
        return Fault("omission", passage.span(link.word, link.token), sentence, str(link.count), str(due))
    sentence = f"the running count should stand at {due} here, not {link.count}"
    span = passage.span(link.token)
    return Fault("miscount", span, sentence, str(link.count), str(due), passage.span(link.word))
