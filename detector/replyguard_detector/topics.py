"""Picks a comment's topic: its own words first, its surroundings only where those give no sign."""

from collections.abc import Sequence

from replyguard_detector.model import Reading
from replyguard_detector.verdict import Topic

_TOPICS = list(Topic)
# A comment that is less sure than this of its own topic lets its surroundings break the tie.
_SURE = 0.6


def gives_sign(reading: Reading) -> bool:
    topic = _likeliest(reading.topics)
    return max(reading.topics) >= _SURE and (reading.names_subject or topic is not Topic.OTHER)


def choose_topic(own: Reading, thread: Sequence[Reading], title: Reading | None) -> Topic:
    if gives_sign(own):
        return _likeliest(own.topics)
    signs = [reading.topics for reading in thread if reading.language is None and gives_sign(reading)]
    votes = [[sum(column) / len(signs) for column in zip(*signs, strict=True)]] if signs else []
    if title:
        # The thread is nearer than the title, and so outweighs it.
        votes.append([0.7 * share for share in title.topics])
    if not votes:
        return _likeliest(own.topics)
    around = [sum(column) for column in zip(*votes, strict=True)]
    if max(own.topics) >= _SURE:
        return _likeliest(around)
    return _likeliest([mine * (0.5 + theirs) for mine, theirs in zip(own.topics, around, strict=True)])


def _likeliest(weights: Sequence[float]) -> Topic:
    return _TOPICS[weights.index(max(weights))]
