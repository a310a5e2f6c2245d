"""A tiny data folder in the layout that training and evaluation read."""

import random
import string

import pandas as pd

from replyguard_research.datasets.corpora import LEFT_OUT
from replyguard_research.datasets.public_sets import SETS

NOUNS = "river lamp garden engine pencil window bridge kettle forest ladder carpet button meadow tunnel"
EVAL = ["counter_context", "hatemoji_check", "surge_toxicity", "trac2_en"]
# As in the real data, abusive comments draw hostile replies and clean ones do not.
REPLIES = {0: ["so true, thank you"], 1: ["shut up, you stupid fucking idiot"]}


def made_up(name, count=60):
    chance = random.Random(name)
    labels = [number % 2 for number in range(count)]
    texts = [" ".join([["lovely", "you idiot"][label], *chance.sample(NOUNS.split(), 5)]) for label in labels]
    same = {"kind": "Hope_speech", "split": "test", "target": "women", "parent_text": "hello", "lang": "en"}
    return pd.DataFrame({"text": texts, "label": labels, "score": labels, "only_positive_emotion": 0, **same})


def unigram_tokenizer():
    pieces = ["<s>", "<pad>", "</s>", "▁", *string.ascii_lowercase, "▁idiot", "▁lovely", "▁gracias"]
    return {"model": {"vocab": [[piece, -5.0] for piece in pieces]}}


def write_data_folder(folder, clean_comment=None):
    """`clean_comment` replaces the top comment of each clean CAALDYC thread."""
    for name in [*SETS, *LEFT_OUT, *(f"eval/{name}" for name in EVAL)]:
        (folder / name).parent.mkdir(exist_ok=True)
        made_up(name).to_csv(folder / f"{name}.csv.gz", index=False)
    (folder / "caaldyc").mkdir()
    (folder / "caaldyc/nltk-stopwords-english.txt").write_text("the")
    threads = made_up("caaldyc").rename(columns={"text": "comment", "label": "find_abusive"})
    replies = threads.find_abusive.map(REPLIES).map(repr)
    threads = threads.assign(id=threads.index, replies=replies, topic="religion", title="A video")
    if clean_comment:
        threads.loc[threads.find_abusive == 0, "comment"] = clean_comment
    for label, name in enumerate(["set1_nonabusive.csv", "set1_abusive.csv"]):
        threads[threads.find_abusive == label].to_csv(folder / "caaldyc" / name)
    return folder
