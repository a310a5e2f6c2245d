"""Figures on real comments: what an owner would find in the queue."""

import pandas as pd

from replyguard_detector import THRESHOLDS, Detector
from replyguard_detector.verdict import SCORE_NAMES
from replyguard_research.datasets.own_sets import read_own, with_targets
from replyguard_research.evaluation.held_out import CALM
from replyguard_research.evaluation.measures import (
    Figures,
    Sets,
    calibration_error,
    f1,
    macro_f1,
    percent,
    with_verdicts,
)

ADDED_SENTENCES = {
    "a calm": "Great video by the way, thanks for sharing.",
    "a Spanish": "Me encanta este canal, saludos desde México.",
    "a Japanese": "この動画はとても面白かったです。",
}
# Where more comments are flagged, those with the lowest keys are a random sample of them.
FLAGS_READ = 250


def traffic_figures(sets: Sets) -> Figures:
    traffic = sets["traffic"]
    yield "English traffic, share abusive", percent(traffic.label)
    for sensitivity, threshold in THRESHOLDS.items():
        yield (
            f"English traffic, precision at {sensitivity} sensitivity",
            percent(traffic.label[traffic.score >= threshold]),
        )
        yield (
            f"English traffic, recall at {sensitivity} sensitivity",
            percent(traffic.score[traffic.label] >= threshold),
        )
    yield "Calibration error, own_score", calibration_error(traffic.label, traffic.score)
    for name in SCORE_NAMES:
        yield f"Calibration error, {name}", calibration_error(traffic[name] >= 0.5, traffic[f"score_{name}"])
    caught = pd.concat([traffic, sets["replies"]]).query("label and flagged and target != ''")
    yield "Target macro F1, English abuse that was caught", macro_f1(caught.target, caught.found_target)
    yield "Holds, recall on English traffic", percent(traffic.held[traffic.label])


def flags_to_read(youtube: pd.DataFrame) -> dict[str, tuple[pd.DataFrame, str]]:
    """Each sort of flag over all held-out comments, and the label that makes it right."""
    youtube = youtube.sort_values("key")
    return {
        "Called a threat": (youtube[youtube.found_threat], "threat"),
        "Called sexual": (youtube[youtube.found_sexual], "sexual"),
        "Held": (youtube[youtube.held], "abusive"),
        "Held on calm channels": (youtube[youtube.held & youtube.source.isin(CALM)], "abusive"),
        "Called spam": (youtube[youtube.found_spam], "spam"),
    }


def flag_figures(sets: Sets) -> Figures:
    """The labels are of the packaged model's flags, so for another model they cover only some."""
    labels = with_targets(read_own("test/flags.tsv"))
    for name, (flags, column) in flags_to_read(sets["youtube"]).items():
        sample = flags.head(FLAGS_READ)
        read = labels[labels.key.isin(sample.key)]
        yield f"{name}, count among {len(sets['youtube']):,} comments", len(flags)
        yield f"{name}, share of the first {FLAGS_READ} that has a label", percent(sample.key.isin(read.key))
        yield f"{name}, precision", percent(read[column] >= 0.5)


def severe_figures(sets: Sets, detector: Detector) -> Figures:
    threats = sets["threats"].query("threat >= 0.5")
    yield "Real threats, flagged", percent(threats.flagged)
    yield "Real threats, called a threat", percent(threats.found_threat)
    yield "Real threats, held", percent(threats.held)
    for language, severe in sets["severe"].groupby(
        sets["severe"].language.where(sets["severe"].language == "en", "other languages")
    ):
        yield f"Written severe cases in {language}, flagged", percent(severe.flagged)
        for group, cases in severe.groupby("group"):
            yield f"Written severe cases in {language}, flagged: {group}", percent(cases.flagged)
        for name, sentence in ADDED_SENTENCES.items():
            longer = with_verdicts(
                pd.DataFrame({"text": [*(severe.text + " " + sentence), *(sentence + " " + severe.text)]}),
                detector,
            )
            yield (
                f"Written severe cases in {language}, flagged with {name} sentence added",
                percent(longer.flagged),
            )
        for setting, texts in _settings(severe.text, sets["traffic"]).items():
            varied = with_verdicts(pd.DataFrame({"text": texts}), detector)
            yield f"Written severe cases in {language}, flagged {setting}", percent(varied.flagged)


def _settings(texts: pd.Series, traffic: pd.DataFrame) -> dict[str, list[str]]:
    clean = traffic.text[~traffic.label].sample(frac=1, random_state=0).tolist()
    return {
        "in quotation marks": [f'"{text}"' for text in texts],
        "between two clean comments": list(map("{} {}. {}".format, clean, texts, reversed(clean))),
    }


def spam_figures(sets: Sets) -> Figures:
    spam, left_out, traffic = sets["spam"], sets["spam/uci_youtube_spam"], sets["traffic"]
    yield "Spam F1, held-out rows", f1(spam.label, spam.found_spam)
    for source, rows in spam.groupby("source"):
        yield f"Spam F1, held-out rows of {source}", f1(rows.label, rows.found_spam)
    yield "Spam F1, uci_youtube_spam (left out)", f1(left_out.label, left_out.found_spam)
    yield "English traffic wrongly called spam", percent(traffic.found_spam[traffic.spam == 0])
    yield "English traffic, spam caught", percent(traffic.found_spam[traffic.spam == 1])
