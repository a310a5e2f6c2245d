"""Figures on the languages besides English."""

from replyguard_research.datasets.corpora import LEFT_OUT
from replyguard_research.evaluation.measures import Figures, Sets, auc, macro_f1, percent


def language_figures(sets: Sets) -> Figures:
    # A set's strays in other languages would blur its figure.
    rows = sets["languages"][
        sets["languages"].language
        == sets["languages"].groupby("source").language.transform(lambda codes: codes.mode()[0])
    ]
    for language, some in rows.groupby(rows.language.mask(rows.source.str.contains("hinglish"), "hi-Latn")):
        yield f"{language}, AUC on held-out rows", auc(some.label, some.score)
        yield f"{language}, precision", percent(some.label[some.flagged])
        yield f"{language}, recall", percent(some.flagged[some.label])
    for language, some in sets["ordinary"].groupby("lang"):
        yield f"{language}, ordinary comments flagged (of {len(some)})", percent(some.flagged)
    for name in (name for name in LEFT_OUT if name.startswith("languages/")):
        yield f"AUC, {name} (left out)", auc(sets[name].label, sets[name].score)
    caught = rows.query("label and flagged and target != ''")
    yield "Other languages, target macro F1", macro_f1(caught.target, caught.found_target)
    yield "Other languages, topic macro F1", macro_f1(rows.topic, rows.found_topic)
    for kind in ("threat", "sexual", "identity_attack"):
        truth, found = rows[kind] >= 0.5, rows[f"found_{kind}"]
        yield f"Other languages, precision of {kind}", percent(truth[found])
        yield f"Other languages, recall of {kind}", percent(found[truth])
    yield "Other languages, language told rightly", percent(rows.language == rows.found_language)
    yield "Other languages, left unchecked", percent(rows.unchecked)
    yield "English traffic, left unchecked", percent(sets["traffic"].unchecked)
