"""Simulated owners decide on what the queue shows them. How many mistakes does it make on later comments?"""

import numpy as np
import pandas as pd

from benchmarks.setups import argument_parser
from replyguard_detector import DEFAULT_SENSITIVITY, THRESHOLDS, Comment, Detector, Kind, Sensitivity
from replyguard_detector.learning.features import Features, Traits
from replyguard_detector.learning.preferences import ORDINARY_COMMENTS, ORDINARY_SCORE, learn
from replyguard_research.datasets.caaldyc import read_dataset
from replyguard_research.datasets.corpora import read_set
from replyguard_research.datasets.own_sets import read_own, with_targets, with_texts
from replyguard_research.evaluation.held_out import TEST_FOLDS
from replyguard_server.rules.ruling import is_shown_after_learning

DECISIONS = 200
DECISIONS_A_VISIT = 20
# The share of an owner's comments that comes later. Mistakes are counted there, and nothing is learnt.
LATER = 0.3
ORDERS = 20
THRESHOLD = THRESHOLDS[DEFAULT_SENSITIVITY]


def read_owners(data):
    """Each has a `text` and a `label`, which says whether that owner would remove it."""
    paper = read_dataset(data / "caaldyc")
    threads = pd.DataFrame({"text": paper.comments, "label": paper.labels["abuse"]})
    ours = with_targets(with_texts(pd.concat(map(read_own, ["test/traffic.tsv", "test/replies.tsv"])), data))
    return {
        "CAALDYC folds 0 and 1": threads[np.isin(paper.folds, TEST_FOLDS)],
        "surge_toxicity": read_set(data, "eval/surge_toxicity"),
        "trac2_en, test split": read_set(data, "eval/trac2_en").query("split == 'test'"),
        "counter_context": read_set(data, "eval/counter_context"),
        "Tolerates jabs at outsiders": ours.assign(label=(ours.abusive >= 0.5) & (ours.target != "outsider")),
    }


def describe(comments, detector):
    """The features and labels of those that the model can check."""
    verdicts = detector.score(list(map(Comment, comments.text)), Sensitivity.HIGH)
    checked = comments[[verdict.score is not None for verdict in verdicts]]
    traits = [
        Traits(verdict.score, verdict.scores, verdict.target, verdict.topic, Kind.THREAT in verdict.kinds)
        for verdict in verdicts
        if verdict.score is not None
    ]
    return Features.of(traits, detector.wording(checked.text.tolist())), checked.label.to_numpy(bool)


def simulate(comments, removes, seed, worst_first):
    """The decisions made, and the later comments' false flags and misses before and after.

    An owner who keeps up sees flags in the order of their arrival. One with a backlog sees the worst first.
    """
    order = np.random.default_rng(seed).permutation(len(comments))
    later, undecided = np.split(order, [int(LATER * len(order))])
    flagged = comments.scores >= THRESHOLD
    scores, shown, decided = comments.scores, flagged, order[:0]
    while len(decided) < DECISIONS and len(queue := undecided[shown[undecided]]):
        if worst_first:
            queue = queue[np.argsort(-scores[queue], kind="stable")]
        decided = np.r_[decided, queue[: min(DECISIONS_A_VISIT, DECISIONS - len(decided))]]
        undecided = undecided[~np.isin(undecided, decided)]
        ordinary = undecided[comments.scores[undecided] < ORDINARY_SCORE][:ORDINARY_COMMENTS]
        preferences = learn(
            comments[decided], removes[decided], np.full(len(decided), True), comments[ordinary]
        )
        scores = preferences.scores(comments)
        shown = np.vectorize(is_shown_after_learning)(scores, flagged, THRESHOLD)
    flags = [flagged[later], shown[later]]
    mistakes = [wrong.sum() for flag in flags for wrong in (flag & ~removes[later], ~flag & removes[later])]
    return len(decided), len(later), *mistakes


def report(owners, orders):
    print("| Owner | Decisions | Later comments | False flags | Misses | Mistakes cut | With a backlog |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    cuts = []
    for name, owner in owners.items():
        means = [
            np.mean([simulate(*owner, seed, worst_first) for seed in range(orders)], 0)
            for worst_first in (False, True)
        ]
        cuts.append([1 - mean[4:].sum() / mean[2:4].sum() for mean in means])
        decisions, later, false_before, missed_before, false_after, missed_after = means[0]
        print(
            f"| {name} | {decisions:.0f} | {later:,.0f} | {false_before:.0f} → {false_after:.0f} "
            f"| {missed_before:.0f} → {missed_after:.0f} | {cuts[-1][0]:.0%} | {cuts[-1][1]:.0%} |",
            flush=True,
        )
    print("| Mean | | | | | {:.0%} | {:.0%} |".format(*np.mean(cuts, 0)))


def main():
    arguments = argument_parser(__doc__).parse_args()
    if arguments.data is None:
        print("Skipped: the owners are public data sets, so this needs --data.")
        return
    detector, owners = Detector(), {}
    for name, comments in read_owners(arguments.data).items():
        labelled = comments.dropna(subset="label").drop_duplicates("text")
        owners[name] = describe(labelled.head(200) if arguments.small else labelled, detector)
    report(owners, 1 if arguments.small else ORDERS)


if __name__ == "__main__":
    main()
