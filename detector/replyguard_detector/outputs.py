"""The output columns of both networks. Trained weights depend on this order, so it is written out."""

from replyguard_detector.verdict import Kind, Topic

KIND_COLUMNS = (Kind.INSULT, Kind.IDENTITY_ATTACK, Kind.SEXUAL, Kind.THREAT)
TOPIC_COLUMNS = (Topic.POLITICS, Topic.RELIGION, Topic.OTHER)
COLUMNS = ["abusive", *map(str, KIND_COLUMNS), *map(str, TOPIC_COLUMNS)]

ABUSE = 0
KINDS = slice(1, 1 + len(KIND_COLUMNS))
TOPICS = slice(KINDS.stop, KINDS.stop + len(TOPIC_COLUMNS))
SEVERE = [COLUMNS.index(kind) for kind in (Kind.THREAT, Kind.SEXUAL)]
