"""Stored comments as the rules see them, read as plain rows since there may be millions."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Select, select

from replyguard_detector.verdict import Target, Topic, Verdict
from replyguard_server.database import db
from replyguard_server.rules.flagging import Rules
from replyguard_server.rules.ruling import NOTHING_LEARNT, Learnt, Ruling
from replyguard_server.tables.comments import Action, Flag, SpamReason, StoredComment, Visibility, kinds_of


class Scored(NamedTuple):
    id: int
    video_id: int | None
    author_id: str | None
    author_name: str | None
    text: str | None
    text_hash: int | None
    published_at: datetime
    visibility: Visibility
    action: Action | None
    score: float | None
    own_score: float | None
    topic: Topic | None
    kind_bits: int
    spam: bool | None
    target: Target | None
    scores: dict[str, float] | None
    campaign_id: int | None
    learnt_score: float | None
    text_kept: bool
    flag: Flag
    flag_reason: str | None
    priority: int
    spam_reason: SpamReason | None

    def verdict(self) -> Verdict:
        topic, kinds = self.topic or Topic.OTHER, kinds_of(self.kind_bits)
        verdict = Verdict(None, self.score, self.own_score, None, False, topic, kinds, [], None)
        verdict.spam, verdict.target, verdict.scores = self.spam, self.target, self.scores
        return verdict

    def ruling(self, rules: Rules) -> Ruling:
        learnt = NOTHING_LEARNT if self.action else Learnt(self.learnt_score, self.text_kept)
        in_campaign = self.campaign_id is not None
        return Ruling(rules, self.verdict(), self.text, self.author_id, self.author_name, in_campaign, learnt)


SCORED: Select = select(*(getattr(StoredComment, name) for name in Scored._fields)).where(  # type: ignore[type-arg]
    StoredComment.model_version.is_not(None)
)


def read_scored(query: Select) -> list[Scored]:  # type: ignore[type-arg]
    return list(map(Scored._make, db.session.execute(query)))
