"""The paper's seed and classes. They are not in the reader, because `--help` must work without pandas."""

from replyguard_detector.paper.outputs import TOPIC_COLUMNS

SEED = 20
CLASSES = {"abuse": ["clean", "abusive"], "topic": [topic.value for topic in TOPIC_COLUMNS]}
