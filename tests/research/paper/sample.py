"""A tiny model-written stand-in for the dataset, in the authors' file layout, with vectors to match."""

import csv
import random

import numpy as np

INSULTS = ["moron", "scumbag", "idiot", "imbecile"]
PRAISE = ["lovely", "helpful", "wonderful", "thoughtful"]
SUBJECTS = {
    "political": ["senate", "election", "ballot"],
    "religion": ["church", "prayer", "scripture"],
    "racism ": ["pizza", "delivery", "courtroom"],
}
STOP_WORDS = ["a", "about", "and", "is", "not", "the", "this", "what", "you"]
THREADS_A_CLASS = 60


def write_sample(folder, folds=2):
    """As in the real data, every abusive comment draws hostile replies and no clean one does."""
    folder.mkdir(parents=True, exist_ok=True)
    ids = []
    for name, abusive in [("set1_abusive.csv", 1), ("set1_nonabusive.csv", 0)]:
        threads = [_thread(number, abusive) for number in range(THREADS_A_CLASS)]
        ids += [thread["id"] for thread in threads]
        _write_csv(folder / name, threads)
    if folds:
        _write_csv(
            folder / "folds.csv", [{"id": id_, "fold": place % folds} for place, id_ in enumerate(ids)]
        )
    (folder / "nltk-stopwords-english.txt").write_text("\n".join(STOP_WORDS))
    return folder


def write_vectors(file, seed=0):
    """Words of one group lie close together."""
    generator = np.random.default_rng(seed)
    with file.open("w") as lines:
        for group in [[*INSULTS, "dolt"], PRAISE, *SUBJECTS.values()]:
            centre = generator.normal(0, 1, 300)
            for word in group:
                print(word, *(centre + generator.normal(0, 0.1, 300)).round(3), file=lines)
    return file


def _thread(number, abusive):
    pick = random.Random(f"{number} {abusive}").choice
    topic = list(SUBJECTS)[number % 3]
    tone, subject = INSULTS if abusive else PRAISE, SUBJECTS[topic]
    return {
        "id": f"{abusive}-{number}",
        "comment": f"What a {pick(tone)}, and this is about the {pick(subject)}!",
        "replies": repr(
            [f"@ Sam you {pick(tone)} {pick(tone)} , the {pick(subject)} is n't" for _ in range(2)]
        ),
        "find_abusive": abusive,
        "topic": topic,
        "title": f"{topic} video {number // 30}",
    }


def _write_csv(file, rows):
    with file.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
