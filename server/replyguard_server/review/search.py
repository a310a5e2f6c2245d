"""Full-text search: all of the words, in any of their forms, and "phrases" in quotes.

On SQLite the index is keyed by time, so hits come newest first with no sorting, and it holds each comment's
channel, video, author, tabs, kinds, language and score as tags, so a common word stays quick within a narrow
filter. A clean comment in English has no tag for the last two, which spares indexing it again once scored.
"""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import reduce
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, and_, column, func, literal_column, table

from replyguard_server.review.filters import LARGEST_ID, CommentFilter, Tab
from replyguard_server.tables.comments import KIND_BITS, StoredComment

TERM = re.compile(r'["“”„]([^"“”„]+)["“”]|([^\s"“”„]+)')
# Thai, Chinese and Japanese put no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
# A score from here on is tagged with its tenth.
TAGGED_SCORE = 0.49
TENTHS = range(int(10 * TAGGED_SCORE), 11)

comment_words = table("comment_words", column("rowid", BigInteger), column("comment_words"))
KEY = comment_words.c.rowid
KEY_IS_THE_COMMENT = StoredComment.id == KEY.bitwise_and(LARGEST_ID)


def split_terms(search: str | None) -> tuple[list[str], list[str]]:
    """Return the terms that the index can find, and the rest, such as emoji, which need a slower scan."""
    terms = [phrase or word for phrase, word in TERM.findall(search or "")]
    indexed = [term for term in terms if any(map(str.isalnum, term)) and not UNSPACED.search(term)]
    return indexed, [term for term in terms if term not in indexed]


def key_of(published_at: datetime, comment_id: int) -> int:
    return max(0, min(int(published_at.timestamp()), 2**32 - 1)) << 31 | comment_id


def sqlite_match(
    terms: list[str], channel_id: int, wanted: CommentFilter, author_ids: list[str]
) -> ColumnElement[bool]:
    """Tags only narrow the hits down. The filter's own conditions still decide."""
    tags = [f"c{channel_id}"]
    if wanted.tab is not Tab.ALL:
        tags.append(wanted.tab)
    if wanted.kind:
        tags.append(f"k{KIND_BITS[wanted.kind]}")
    if wanted.video:
        tags.append(f"v{wanted.video}")
    if author_ids:
        tags.append(_any_of(f"a{author_id.encode().hex()}" for author_id in author_ids))
    ruled_out = ["foreign"] if wanted.language == "en" else []
    if wanted.language and not ruled_out:
        tags.append(f"l{wanted.language.encode().hex()}")
    low, high = wanted.score_range
    within = range(int(10 * low), int(10 * high) + 1)
    if low >= TAGGED_SCORE:
        tags.append(_any_of(f"s{tenth}" for tenth in within))
    else:
        ruled_out += [f"s{tenth}" for tenth in TENTHS if tenth not in within]
    phrases = " AND ".join(f'"{term}"' for term in terms)
    query = f"words: ({phrases}) AND tags: ({' AND '.join(tags)})"
    if ruled_out:
        query = f"({query}) NOT tags: {_any_of(ruled_out)}"
    conditions = [comment_words.c.comment_words.match(query)]
    if wanted.start:
        conditions.append(key_of(wanted.start, 0) <= KEY)
    if wanted.end:
        conditions.append(key_of(wanted.end, LARGEST_ID) >= KEY)
    return and_(*conditions)


def _any_of(tags: Iterable[str]) -> str:
    return f"({' OR '.join(tags)})"


def postgresql_match(terms: list[str]) -> ColumnElement[bool]:
    configuration: ColumnElement[Any] = literal_column("'comment_words'")
    phrases: list[ColumnElement[Any]] = [
        func.phraseto_tsquery(configuration, func.plain_words(term)) for term in terms
    ]
    return literal_column("comments.words").bool_op("@@")(reduce(func.tsquery_and, phrases))
