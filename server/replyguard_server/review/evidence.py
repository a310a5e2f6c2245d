"""What an evidence report may hold: abuse in a comment's own words, and what a person rejected."""

from collections import defaultdict
from collections.abc import Collection
from enum import StrEnum

from sqlalchemy import ColumnElement, select, true

from replyguard_server.database import db
from replyguard_server.review.selection import Selection
from replyguard_server.tables.comment_indexes import ABUSE, REJECTED_ABUSE
from replyguard_server.tables.comments import Action, EarlierText, Flag, StoredComment

PART_SIZE = 200


class Scope(StrEnum):
    ABUSE = "abuse"
    # Only what a person has confirmed by rejecting it.
    CONFIRMED = "confirmed"
    # What a person is about to reject, whatever the detector made of it.
    REJECTING = "rejecting"


def _is_evidence(scope: Scope) -> ColumnElement[bool]:
    if scope is Scope.REJECTING:
        return true()
    if scope is Scope.CONFIRMED:
        return REJECTED_ABUSE
    # Editing abuse away does not take it out of the report.
    was_abusive = select(EarlierText.id).filter_by(comment_id=StoredComment.id, flag=Flag.ABUSIVE).exists()
    return ABUSE | (was_abusive & StoredComment.action.is_distinct_from(Action.KEEP))


def evidence_among(selection: Selection, ids: Collection[int] | None, scope: Scope) -> list[int]:
    """Of the given comments or else of the selection, oldest first."""
    if ids is None:
        query = selection.select(StoredComment.id)
    else:
        query = (
            select(StoredComment.id)
            .filter_by(channel_id=selection.channel_id)
            .where(StoredComment.id.in_(ids))
        )
        query = query.with_hint(StoredComment, "NOT INDEXED", "sqlite")
    query = query.where(_is_evidence(scope)).order_by(StoredComment.published_at, StoredComment.id)
    return list(db.session.scalars(query))


def edited_away(comment_ids: Collection[int]) -> dict[int, list[EarlierText]]:
    """The abusive texts that these comments had before their authors edited them."""
    query = select(EarlierText).where(EarlierText.comment_id.in_(comment_ids)).filter_by(flag=Flag.ABUSIVE)
    texts = defaultdict(list)
    for earlier in db.session.scalars(query.order_by(EarlierText.replaced_at)):
        texts[earlier.comment_id].append(earlier)
    return texts
