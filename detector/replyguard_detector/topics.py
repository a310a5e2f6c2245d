"""Picks a comment's topic from its own words. Its thread and video title count only if those are unclear."""

from collections.abc import Mapping, Sequence

from replyguard_detector.model import Prediction
from replyguard_detector.verdict import Topic

# Below this probability of its likeliest topic, a comment's thread and title break the tie.
_CONFIDENT = 0.6
# The thread is nearer than the title, and so outweighs it.
_TITLE_WEIGHT = 0.7


def has_clear_topic(prediction: Prediction) -> bool:
    topic = _likeliest(prediction.topics)
    return prediction.topics[topic] >= _CONFIDENT and (prediction.names_subject or topic is not Topic.OTHER)


def choose_topic(own: Prediction, thread: Sequence[Prediction], title: Prediction | None) -> Topic:
    if has_clear_topic(own):
        return _likeliest(own.topics)
    clear = [other.topics for other in thread if not other.is_unread and has_clear_topic(other)]
    if not clear and not title:
        return _likeliest(own.topics)
    around = {
        topic: sum(topics[topic] for topics in clear) / max(len(clear), 1)
        + (_TITLE_WEIGHT * title.topics[topic] if title else 0)
        for topic in own.topics
    }
    if max(own.topics.values()) >= _CONFIDENT:
        return _likeliest(around)
    return _likeliest({topic: share * (0.5 + around[topic]) for topic, share in own.topics.items()})


def _likeliest(weights: Mapping[Topic, float]) -> Topic:
    return max(weights, key=weights.__getitem__)
