"""Tags such as `<think>` and `<tool_call>`, carried through an engine that would drop them.

mistralrs takes any added token in angle brackets for a control token, whatever its tokenizer says, and
leaves it out of the reply. So the engine knows each by another name, which has the same id.
"""

import json
import re
from pathlib import Path

_MARK = "\U0010fffd"
"""A private character. After it, a tag no longer ends in a bracket."""


class Tags:
    def __init__(self, tokenizer: Path, scratch: Path) -> None:
        """Where the tokenizer has tags, a copy with their other names is written in `scratch`."""
        known = json.loads(tokenizer.read_bytes())
        tags = [
            token
            for token in known.get("added_tokens", ())
            if not token["special"] and re.fullmatch("<.*>", token["content"])
        ]
        self._names = [token["content"] for token in tags]
        self.tokenizer = scratch / tokenizer.name if tags else tokenizer
        vocabulary = known["model"].get("vocab")
        for token, name in zip(tags, self._names, strict=True):
            token["content"] = name + _MARK
            if isinstance(vocabulary, dict) and name in vocabulary:
                vocabulary[name + _MARK] = vocabulary.pop(name)
        if tags:
            self.tokenizer.write_text(json.dumps(known))

    def renamed(self, prompt: str) -> str:
        longest_first = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        return re.sub(longest_first, lambda tag: tag[0] + _MARK, prompt) if self._names else prompt

    def restored(self, text: str) -> str:
        return text.replace(">" + _MARK, ">")
