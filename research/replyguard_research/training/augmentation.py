"""More examples from the ones we have: filled templates, and short comments inside longer ones."""

import json
import random
import re

import pandas as pd

from replyguard_detector.verdict import Topic
from replyguard_research.datasets.own_sets import OWN_DATA, with_targets

_OPENINGS = ["@viewer ", "@viewer ", "lol ", "honestly ", "bro ", "well, ", "2:15 ", "ok "]
_ENDINGS = [".", ".", "!", "!!", "...", " lol", " 😂", " smh", " tbh", " 🙄"]


def fill_templates(each: int, seed: int) -> pd.DataFrame:
    chance = random.Random(seed)
    source = json.loads((OWN_DATA / "written/templates.json").read_bytes())
    rows = [
        template
        | {"text": re.sub(r"{(\w+)}", lambda slot: chance.choice(source["slots"][slot[1]]), template["text"])}
        for template in source["templates"]
        for _ in range(each * template.get("times", 1))
    ]
    return with_targets(pd.DataFrame(rows).drop_duplicates("text")).assign(source="templates")


def add_noise(examples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Written cases are tidier than real comments, and tidiness must not become a clue."""
    chance = random.Random(seed)

    def vary(text: str) -> str:
        opening = chance.choice(_OPENINGS) if chance.random() < 0.2 else ""
        ending = chance.choice(_ENDINGS) if chance.random() < 0.45 and text[-1].isalnum() else ""
        return opening + text + ending

    return examples.assign(text=examples.text.map(vary))


def surround_with_clean(examples: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Put calm comments around short ones, which keep their labels: kind words excuse no insult."""
    chance = random.Random(seed)
    lengths = examples.text.str.len()
    calm = examples[(examples.abusive == 0) & (examples[Topic.OTHER.value] == 1) & lengths.between(30, 130)]
    fillers = calm.text.tolist()
    short = examples[lengths < 70]
    chosen = short.sample(min(count, len(short)), random_state=seed)

    def surround(text: str) -> str:
        parts = chance.choices(fillers, k=chance.randint(1, 2))
        parts.insert(chance.choice([0, 1, len(parts)]), text)
        return " ".join(part + "." if part[-1].isalnum() else part for part in parts)

    return chosen.assign(text=chosen.text.map(surround))
