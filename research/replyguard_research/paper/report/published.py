"""The F1 figures that the paper reports, in percent."""

from replyguard_research.paper.rows import CONTEXTS, GLOVE_SVM, TASKS, Row

# Tables 8 to 11: abuse from the comment and with replies, then topic from the comment and with replies.
_TABLES_8_TO_11 = {
    "lr": (81.94, 84.81, 67.88, 77.36),
    "mlp": (77.75, 83.00, 80.22, 89.13),
    "adaboost": (87.29, 91.96, 77.21, 87.81),
    "rf": (86.64, 89.15, 78.92, 86.42),
    "svm": (81.35, 85.32, 78.75, 86.67),
    "nb": (69.54, 71.05, 64.87, 64.75),
    "dt": (87.87, 88.02, 74.34, 82.57),
    "voting": (84.93, 88.70, 77.02, 83.07),
    "cnn": (88.55, 88.85, 49.06, 80.72),
    "cnn-maxpool": (89.86, 90.48, 49.36, 80.81),
    "cnn-attention": (89.24, 91.68, 50.06, 82.43),
    "lstm": (87.84, 87.21, 45.53, 71.47),
    "lstm-maxpool": (87.93, 87.10, 44.23, 71.53),
    "lstm-attention": (89.11, 88.15, 65.08, 74.43),
}
_TABLE_12 = {
    (GLOVE_SVM, "politics"): 89.67,
    (GLOVE_SVM, "religion"): 85.48,
    (GLOVE_SVM, "other"): 89.28,
    ("rf", "politics"): 89.45,
    ("rf", "religion"): 82.62,
    ("adaboost", "other"): 91.74,
}
_SETTINGS = [(task, context) for task in TASKS for context in CONTEXTS]

PAPER_F1 = {
    Row(task, classifier, context): f1
    for classifier, figures in _TABLES_8_TO_11.items()
    for (task, context), f1 in zip(_SETTINGS, figures, strict=True)
} | {Row("abuse", classifier, "replies", topic): f1 for (classifier, topic), f1 in _TABLE_12.items()}
