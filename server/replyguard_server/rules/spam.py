"""Why a comment is spam. Each way of finding spam is a SpamReason, with a label and a confidence."""

from typing import NamedTuple

from sqlalchemy import select

from replyguard_detector.verdict import Verdict
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comment_indexes import ALL_BY_TIME
from replyguard_server.tables.comments import SpamReason, StoredComment
from replyguard_server.words.cues import only_warns

SPAM_LABELS = {
    SpamReason.WORDS: "Reads as an advertisement or a scam",
    SpamReason.IMPERSONATOR: "The name looks like the channel's, but it is another account",
    SpamReason.CAMPAIGN: "One of several accounts that post the same pitch, or talk up one name or contact",
    SpamReason.LINK: "Has a link",
}
# Too little for a hold, since the account may be a namesake's, or the creator's second one.
BY_NAME_ALONE = 0.8
# Also too little, since a hold rests on a comment's own words.
BY_COMPANY_ALONE = 0.7


class Spam(NamedTuple):
    reason: SpamReason
    # From 0 to 1. It orders the Spam tab, and tells whether a rule may hold the comment.
    confidence: float


# Below all other spam. The rule for links holds them, whatever the rule for spam says.
MERE_LINK = Spam(SpamReason.LINK, 0)


def find_spam(verdict: Verdict, text: str | None, by_impersonator: bool, in_campaign: bool) -> Spam | None:
    if by_impersonator:
        return Spam(SpamReason.IMPERSONATOR, 1 if verdict.spam else BY_NAME_ALONE)
    score = verdict.scores["spam"] if verdict.scores else 0
    if in_campaign:
        return Spam(SpamReason.CAMPAIGN, max(score, BY_COMPANY_ALONE))
    # A warning uses the scam's own words, which can mislead the model.
    return Spam(SpamReason.WORDS, score) if verdict.spam and not only_warns(text or "") else None


def is_scored_without_spam(channel_id: int) -> bool:
    """Whether the latest verdict comes from a model that cannot tell spam, such as the paper's."""
    scored = select(StoredComment.spam.is_(None)).where(
        StoredComment.channel_id == channel_id, StoredComment.score.is_not(None)
    )
    latest = scored.order_by(StoredComment.published_at.desc()).limit(1)
    # While a new model scores the channel again, that verdict may be the old one's.
    is_rescoring = db.session.scalar(select(Channel.rescored_to).filter_by(id=channel_id)) is not None
    return not is_rescoring and bool(db.session.scalar(using(ALL_BY_TIME, latest)))
