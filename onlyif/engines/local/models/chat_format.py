"""A model's tokenizer, and the words that its chat template puts around a request."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from onlyif.engines.model_files import fetch, fetch_json
from onlyif.errors import NoSuchModel

_REQUEST = "\ue000"


def chat_settings(model: str) -> dict[str, str]:
    config = fetch_json(model, "tokenizer_config.json")
    template = config.get("chat_template") or fetch(model, "chat_template.jinja").read_text(encoding="utf-8")
    if not isinstance(template, str) or not isinstance(config.get("eos_token"), str):
        raise NoSuchModel(f"{model} has no single chat template and end token. Name an instruct model.")
    return {
        # The tag only marks what a trainer should learn, and is not Jinja's own.
        "template": re.sub(r"\{%-? *(?:end)?generation *-?%\}", "", template),
        "bos_token": config.get("bos_token") or "",
        "eos_token": config["eos_token"],
    }


class ChatFormat:
    def __init__(self, tokenizer: Path, settings: dict[str, str]) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._settings = settings
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = environment.from_string(settings["template"])
        self.end = self._tokenizer.token_to_id(settings["eos_token"])
        markers = sorted(
            (each.content for each in self._tokenizer.get_added_tokens_decoder().values()), key=len
        )
        self._markers = re.compile("|".join(map(re.escape, reversed(markers))))

    def around(self, instruction: str) -> tuple[list[int], list[int]]:
        """The tokens before a request, and those between it and the reply."""
        text = self._template.render(
            self._settings,
            messages=[{"role": "system", "content": instruction}, {"role": "user", "content": _REQUEST}],
            add_generation_prompt=True,
            enable_thinking=False,
            strftime_now=lambda _format: "1 January 2026",  # the clock would change every rule each day
        )
        before, _, after = text.partition(_REQUEST)
        return self._encode(before), self._encode(after)

    def tokens(self, text: str) -> list[int]:
        """A marker such as <|im_end|> in someone's text stays text."""
        cuts = [0, *(found.start() + 1 for found in self._markers.finditer(text)), len(text)]
        return [token for start, end in pairwise(cuts) for token in self._encode(text[start:end])]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens), skip_special_tokens=False))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
