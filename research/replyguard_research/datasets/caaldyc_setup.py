"""The paper's seed and classes. Apart from the reader, so that `--help` works without pandas."""

from replyguard_detector.verdict import Topic

SEED = 20
CLASSES = {"abuse": ["clean", "abusive"], "topic": [topic.value for topic in Topic]}
