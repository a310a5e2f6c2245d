"""What the networks learn to say about a text. A model's manifest names its columns."""

KINDS = ["insult", "identity_attack", "sexual", "threat"]
# Each is a probability on its own.
SCORES = ["abusive", *KINDS, "profanity", "spam"]
# In each of these groups exactly one is true.
TARGETS = ["participant", "outsider", "group"]
TOPICS = ["politics", "religion", "other"]
COLUMNS = [*SCORES, *TARGETS, *TOPICS]

READ_LANGUAGES = ["en", "es", "pt", "hi", "ar", "id", "ru", "de", "fr", "tr", "it"]
_OTHER_CODES = "am az bg bn ca cs da el fa fi gu he hr hu hy ja ka km kn ko ml mr my ne nl no pa pl ro"
_OTHER_CODES += " si sq sv sw ta te th tl uk ur uz vi zh"
LANGUAGES = [*READ_LANGUAGES, *_OTHER_CODES.split()]


def places(names: list[str]) -> slice:
    start = COLUMNS.index(names[0])
    return slice(start, start + len(names))
