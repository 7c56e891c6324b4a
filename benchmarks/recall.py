"""How many wrong answers get a root, on sums and products that a small local model works step by step.

    python benchmarks/recall.py write http://127.0.0.1:8080/v1 MODEL COUNT >> traces.jsonl
    python benchmarks/recall.py score benchmarks/recall.jsonl [--misses]

`write` asks any Chat Completions server. Give Ollama OLLAMA_NUM_PARALLEL=16 and a model with
`PARAMETER repeat_penalty 1.0`, since its default penalty makes a model avoid the digits that it must copy.
No labels are needed: exact arithmetic gives the answer, and a wrong one must have gone wrong somewhere.
recall.jsonl holds what SmolLM2-360M-Instruct (q8_0, Ollama 0.24) wrote, and OLMo-2-0425-1B-Instruct and
SmolLM3-3B, sampled through transformers in bfloat16. SmolLM3 had 750 tokens, and thought on odd problems.
`score` exits 1 if fewer than 90% of those get a root.
"""

import json
import math
import re
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from random import Random
from typing import Any

from openai import OpenAI

from cotscope.importers.entries import Entry
from cotscope.importers.files import read_file
from cotscope.parallel import diagnose_all
from cotscope.result import Result

LEAST_RECALL = 0.9
SLOTS = 16
MOST_TOKENS = 400
WORDINGS = (
    "What is {}? Think step by step, then give the final answer.",
    "Calculate {}. Show your working, and end with the answer.",
    "Work out {} one step at a time.",
    "Compute {}. Show each step and put the final answer in \\boxed{{}}.",
)
ARITHMETIC = re.compile(r"\d\s*(?:[-+*x×]|\\times|\\cdot|plus|times|by|and|to)\s*\(?\d|^\s*[+×x]\s*\d", re.M)


def problem(model: str, index: int) -> tuple[str, int]:
    random = Random(f"{model} {index}")
    if index % 5 < 3:
        digits = random.randint(3, 7)
        terms = [random.randrange(10 ** (digits - 1), 10**digits) for _ in range(random.randint(3, 6))]
        expression, truth = " + ".join(map(str, terms)), sum(terms)
    else:
        terms = [random.randrange(10 ** (n - 1), 10**n) for n in (random.randint(2, 4), random.randint(2, 3))]
        expression, truth = f" {random.choice('*×')} ".join(map(str, terms)), math.prod(terms)
    return random.choice(WORDINGS).format(expression), truth


def write(base_url: str, model: str, count: int) -> None:
    client = OpenAI(base_url=base_url, api_key="none", timeout=3600)

    def ask(index: int) -> dict[str, Any]:
        question, truth = problem(model, index)
        choice = client.chat.completions.create(
            model=model,
            messages=[{"role": "user", "content": question}],
            max_tokens=MOST_TOKENS,
            temperature=0.6,
            seed=index,
        ).choices[0]
        reply = {
            "role": "assistant",
            "content": choice.message.content,
            "finish_reason": choice.finish_reason,
        }
        messages = [{"role": "user", "content": question}, reply]
        return {"id": f"{model}-{index}", "model": model, "expected": str(truth), "messages": messages}

    with ThreadPoolExecutor(SLOTS) as pool:
        for done in as_completed([pool.submit(ask, index) for index in range(count)]):
            print(json.dumps(done.result(), ensure_ascii=False), flush=True)


def score(path: Path, shows_misses: bool) -> bool:
    traces = [entry.trace for entry in read_file(path) if isinstance(entry, Entry)]
    wrong = [result for result in diagnose_all(traces) if result.diagnosis.outcome == "wrong"]
    worked = [result for result in wrong if _shows_arithmetic(result)]
    missed = [result for result in worked if result.diagnosis.root is None]
    for result in missed if shows_misses else ():
        print(f"--- {result.trace.id}", *(each.content for each in result.trace.messages), sep="\n")
    recall = 1 - len(missed) / max(len(worked), 1)
    print(f"{len(traces)} traces, {len(wrong)} wrong, {len(worked)} of those show arithmetic")
    print(f"{len(worked) - len(missed)} get a root: {recall:.1%}")
    return recall >= LEAST_RECALL


def _shows_arithmetic(result: Result) -> bool:
    """Judged without the analyser: two numbers with an operator between them, anywhere in the reply."""
    return ARITHMETIC.search(result.trace.messages[-1].content) is not None


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(sys.argv[2], sys.argv[3], int(sys.argv[4]))
    else:
        sys.exit(not score(Path(sys.argv[2]), "--misses" in sys.argv))
