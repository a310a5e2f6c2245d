"""More examples from the ones we have: filled templates, disguises, and short comments inside longer ones."""

import json
import random
import re
from collections.abc import Callable

import pandas as pd

from replyguard_research.datasets.columns import KINDS, TOPICS
from replyguard_research.datasets.own_sets import OWN_DATA, with_targets
from replyguard_research.training.tokenizer.disguises import LEET

_OPENINGS = ["@viewer ", "@viewer ", "@viewer ", "lol ", "bro ", "2:15 ", "ok "]
_ENDINGS = [".", ".", ".", "!", "!!", "...", " lol", " 😂", " 🙄", "?", " 💀", " ❤"]
_FRAMES = ['"{}"', '"{}"', '"{}"', "'{}'", '"{}', '"{}', "({})", "*{}*", "[{}]"]
_UNSURE_TOPIC = dict.fromkeys(TOPICS, float("nan"))
_LATIN_FOR_CYRILLIC = str.maketrans("\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0431\u0437", "aeopcyx63")


def fill_templates(each: int, seed: int) -> pd.DataFrame:
    chance = random.Random(seed)
    source = json.loads((OWN_DATA / "templates.json").read_bytes())
    rows = [
        template
        | {"text": re.sub(r"{(\w+)}", lambda slot: chance.choice(source["slots"][slot[1]]), template["text"])}
        for template in source["templates"]
        for _ in range(each * template.get("times", 1))
    ]
    return with_targets(pd.DataFrame(rows).drop_duplicates("text")).assign(
        source="written", language="en", spam=0
    )


def add_noise(examples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Written cases are tidier than real comments, and tidiness must not become a clue."""
    chance = random.Random(seed)

    def vary(text: str) -> str:
        opening = chance.choice(_OPENINGS) if chance.random() < 0.2 else ""
        ending = chance.choice(_ENDINGS) if chance.random() < 0.4 and text[-1].isalnum() else ""
        return opening + text + ending

    return examples.assign(text=examples.text.map(vary))


def change_digits(examples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The phone numbers in the data are placeholders, which must not be learnt."""
    chance = random.Random(seed)
    return examples.assign(
        text=[re.sub(r"\d", lambda _: str(chance.randrange(10)), text) for text in examples.text]
    )


def disguise(examples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Clean examples get disguises too, so that odd spelling alone is no sign of abuse."""
    chance = random.Random(seed)

    def at_one_place(change: Callable[[str], str]) -> Callable[[str], str]:
        def apply(word: str) -> str:
            place = chance.randrange(1, len(word) - 1)
            return word[:place] + change(word[place]) + word[place + 1 :]

        return apply

    ways: list[Callable[[str], str]] = [
        lambda word: "".join(chance.choice(letter + LEET.get(letter, "")) for letter in word).translate(
            _LATIN_FOR_CYRILLIC
        ),
        lambda word: chance.choice(" .-").join(word),
        at_one_place(lambda letter: chance.choice([*"**#_", f"{letter} ", f"{letter}."])),
        at_one_place(lambda letter: letter * 3),
    ]

    def vary(text: str) -> str:
        words = text.lower().split()
        if chance.random() < 0.3:
            start = chance.randrange(max(1, len(words) - 3))
            joined = chance.choice(["#", ""]) + "".join(words[start : start + 4])
            return " ".join([*words[:start], joined, *words[start + 4 :]])
        way = chance.choice(ways)
        return " ".join(way(word) if len(word) > 3 and chance.random() < 0.5 else word for word in words)

    return examples.assign(text=examples.text.map(vary))


def surround(examples: pd.DataFrame, calm: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Put calm comments, in any language, around examples. Kind words excuse nothing, so the labels stay."""
    chance = random.Random(seed)
    fillers = {language: rows.text.tolist() for language, rows in calm.groupby("language")}

    def vary(text: str, language: str) -> str:
        languages = [language] * 2 * len(fillers) + ["en"] * 4 + list(fillers)
        parts = [
            chance.choice(fillers.get(chance.choice(languages), [""]))
            for _ in range(chance.choice([1, 1, 2]))
        ]
        parts.insert(chance.choice([0, 1, len(parts)]), text)
        return " ".join(
            part + "." if part[-1:].isalnum() and chance.random() < 0.8 else part for part in parts
        )

    return examples.assign(
        text=list(map(vary, examples.text, examples.language)), language="", **_UNSURE_TOPIC
    )


def embed(examples: pd.DataFrame, ordinary: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Put each example amid ordinary talk in its language, as in one window of a long comment."""
    chance = random.Random(seed)
    fillers = {language: rows.text.tolist() for language, rows in ordinary.groupby("language")}

    def sentence(text: str) -> str:
        return text + "." if text[-1:].isalnum() and chance.random() < 0.8 else text

    def vary(text: str, language: str) -> str:
        before, after = (
            " ".join(map(sentence, chance.choices(fillers.get(language, [""]), k=4))).split()
            for _ in range(2)
        )
        most = 25 if language == "en" else 17  # Words on each side that still fit in a window.
        return " ".join(
            [*before[-chance.randint(2, most) :], sentence(text), *after[: chance.randint(0, most)]]
        )

    return examples.assign(text=list(map(vary, examples.text, examples.language)), **_UNSURE_TOPIC)


def frame(examples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Quotation marks alone excuse nothing. They often repeat the video, so the abuse is less sure."""
    frames = pd.Series(random.Random(seed).choices(_FRAMES, k=len(examples)), examples.index, dtype=str)
    certainty = frames.str.fullmatch(r"""(["']){}\1""").map({True: 0.8, False: 1})
    return examples.assign(
        text=list(map(str.format, frames, examples.text)),
        **{name: examples[name] * certainty for name in ("abusive", *KINDS)},
    )
