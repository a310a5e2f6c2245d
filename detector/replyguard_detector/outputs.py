"""The columns that both networks answer with."""

from replyguard_detector.verdict import Kind, Topic

ABUSE = 0
KINDS = slice(1, 1 + len(Kind))
TOPICS = slice(KINDS.stop, KINDS.stop + len(Topic))
COLUMNS = ["abusive", *(kind.value for kind in Kind), *(topic.value for topic in Topic)]
GRAVE = [COLUMNS.index(kind) for kind in (Kind.THREAT, Kind.SEXUAL)]
