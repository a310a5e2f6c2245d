"""The output columns of the paper's topic models. Saved models depend on this order, so it is written out."""

from replyguard_detector.verdict import Topic

TOPIC_COLUMNS = (Topic.POLITICS, Topic.RELIGION, Topic.OTHER)
