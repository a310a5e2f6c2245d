"""The experiments of the benchmark, by name."""

from collections.abc import Collection
from dataclasses import dataclass

from replyguard_research.datasets.caaldyc_setup import CLASSES

TASKS = ["abuse", "topic"]
CONTEXTS = ["comment", "replies"]
NGRAM_CLASSIFIERS = ["lr", "mlp", "adaboost", "rf", "svm", "nb", "dt", "voting"]
NETWORKS = ["cnn", "cnn-maxpool", "cnn-attention", "lstm", "lstm-maxpool", "lstm-attention"]
OURS = ["ours", "ours-bounded"]
CLASSIFIERS = [*NGRAM_CLASSIFIERS, *NETWORKS, *OURS]
SERVED = ["adaboost", "cnn-attention"]
GLOVE_SVM = "glove-svm"


@dataclass(frozen=True)
class Row:
    task: str
    classifier: str
    context: str
    within: str | None = None  # The one topic to train and test on.

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.task, self.classifier, self.context, self.within]))

    @property
    def needs_glove(self) -> bool:
        return self.classifier in [*NETWORKS, GLOVE_SVM]

    @property
    def is_ours(self) -> bool:
        return self.classifier in OURS


def choose_rows(tasks: Collection[str], classifiers: Collection[str]) -> list[Row]:
    """Tables 8 to 11 with our rows, then Table 12. An empty choice means all."""
    rows = [
        Row(task, classifier, context)
        for task in tasks or TASKS
        for context in CONTEXTS
        for classifier in CLASSIFIERS
        if classifier != "ours-bounded" or (task, context) == ("abuse", "replies")
    ]
    rows += [
        Row("abuse", classifier, "replies", topic)
        for classifier in [GLOVE_SVM, "rf", "adaboost"]
        for topic in CLASSES["topic"]
        if not tasks or "abuse" in tasks
    ]
    return [row for row in dict.fromkeys(rows) if not classifiers or row.classifier in classifiers]
