"""Varied comments from our model-written cases, and how a browser's verdicts differ from Python's."""

import csv
import random
from functools import cache
from pathlib import Path

from replyguard_detector import THRESHOLDS, Comment, Detector, Sensitivity
from replyguard_detector.verdict import SPAM_THRESHOLD

DATA = Path(__file__).parents[2] / "research/replyguard_research/data"
# A last digit can tip the rounding of an 8-bit value, which moves a score by up to about this much.
ROUNDING = 0.01
DISGUISES = [
    str.upper,
    " ".join,
    ".".join,
    "\u200b".join,
    "\u0336".join,
    lambda word: word[0] + "*" + word[2:],
    lambda word: word + word[-1] * 4,
    lambda word: word.translate(str.maketrans("aeios", "@310$")),
    lambda word: word.translate(str.maketrans("aeopc", "\u0430\u0435\u043e\u0440\u0441")),
    lambda word: word.translate({letter: letter + 0xFEE0 for letter in range(0x21, 0x7F)}),
    lambda word: word.translate({letter: letter + 0x1D3B9 for letter in range(0x61, 0x7B)}),
]
OPENINGS = ["", "", "@viewer_7 ", "2:15 ", "lol ", "\u200b@@Ana-b "]
ENDINGS = ["", "", "!!!", " 😂😂", " ❤️", "\n\n👍🏽", " https://example.org/a?b=c", " &amp; <br>", " 🇧🇷"]
ODD = [
    "",
    " ",
    "\u200b",
    "😀",
    "1234",
    "half an emoji \ud83d",
    "a" * 500,
    "ΟΔΟΣ İstanbul ǅ ß",
    "## ##s [UNK]",
]

detector = cache(Detector)


def _written(pattern):
    rows = []
    for path in sorted(DATA.glob(pattern)):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows


def varied_comments(hard, everyday):
    """Hard ones are abuse, spam and near misses, half of them disguised and a few several windows long.

    Everyday ones are the shortest harmless cases, which are the quickest to score.
    """
    chance = random.Random(0)
    rows = _written("round*/written/*.tsv")
    cases = [row["text"] for row in rows]
    harmless = [row["text"] for row in rows if row.get("abusive", "0") == row.get("spam", "0") == "0"]
    calm = sorted(harmless, key=len)[:everyday]

    def disguised(text):
        way = chance.choice(DISGUISES)
        return " ".join(
            way(word) if len(word) > 3 and chance.random() < 0.4 else word for word in text.split()
        )

    texts = [disguised(text) if place % 2 else text for place, text in enumerate(chance.sample(cases, hard))]
    for place in range(0, hard, 40):
        texts[place] = chance.choice([" ", ". "]).join(chance.sample(cases, chance.randint(4, 9)))
    texts += [chance.choice(OPENINGS) + text + chance.choice(ENDINGS) for text in calm]
    return texts


def differences(texts, results, sensitivity=Sensitivity.MEDIUM):
    """Those that no score on the very edge of a threshold explains."""
    edges = {THRESHOLDS[sensitivity], THRESHOLDS[Sensitivity.MEDIUM], SPAM_THRESHOLD}
    verdicts = detector().score([Comment(text) for text in texts], sensitivity)
    found = []
    for text, result, verdict in zip(texts, results, verdicts, strict=True):
        expected = {
            "abusive": verdict.review,
            "spam": bool(verdict.spam),
            "topic": verdict.topic,
            "kinds": verdict.kinds,
            "unchecked": verdict.unchecked,
        }
        scores = [verdict.own_score or 0, *(verdict.scores or {}).values()]
        is_on_edge = any(abs(score - edge) < ROUNDING for score in scores for edge in edges)
        if expected | result != result | expected and not is_on_edge:
            found.append((text, result, expected))
    return found
