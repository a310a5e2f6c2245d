"""Tells whether a comment has a web address."""

import re
import unicodedata

# Endings that are also words, as in "nice.it works", count only with a path after them.
_ENDINGS = "com|net|org|info|biz|xyz|io|gg|ly|tv|ru|cc|tk|uk|br"
_LINK = re.compile(
    rf"""
    https?://\w | \bwww\.\w
    | (?<![\w@.-]) (?:[a-z0-9-]{{1,63}}\.){{1,5}} (?: (?:{_ENDINGS})(?![\w@]) | (?<=[a-z]\.)[a-z]{{2,6}}/\w )
    | \w \ ? [(\[] (?:\.|dot) [)\]] \ ? (?:{_ENDINGS})\b
    """,
    re.VERBOSE | re.ASCII,
)


def has_link(text: str) -> bool:
    return _LINK.search(unicodedata.normalize("NFKC", text).lower()) is not None
