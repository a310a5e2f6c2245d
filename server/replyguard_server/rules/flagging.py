"""What a channel's rules make of a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import select

from replyguard_detector.blocked_words import BlockedWords
from replyguard_detector.verdict import (
    DEFAULT_SENSITIVITY,
    Kind,
    Sensitivity,
    Topic,
    Verdict,
    judge,
)
from replyguard_server.database import db
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import THREAT_PRIORITY, Flag
from replyguard_server.tables.rules import AuthorStanding, ChannelRules, HoldConsent, HoldRule, Standing


class FlagReason(StrEnum):
    OWN = "own"
    TRUSTED = "trusted"
    BLOCKED_WORD = "blocked_word"
    BLOCKED_AUTHOR = "blocked_author"
    SENSITIVITY = "sensitivity"

    @property
    def label(self) -> str:
        return {
            self.OWN: "Your own comment",
            self.TRUSTED: "Trusted author",
            self.BLOCKED_WORD: "Blocked word",
            self.BLOCKED_AUTHOR: "Blocked author",
            self.SENSITIVITY: "Borderline, shown at high sensitivity",
        }[self]


class Assessment(NamedTuple):
    flag: Flag
    flag_reason: FlagReason | None
    priority: int


@lru_cache(maxsize=64)
def matcher(words: tuple[str, ...]) -> BlockedWords:
    return BlockedWords(words)


@dataclass(frozen=True)
class Rules:
    # The channel's own YouTube id, which is the author id of the owner's comments.
    owner_id: str | None = None
    sensitivities: Mapping[Topic, Sensitivity] = field(default_factory=dict)
    blocked_words: tuple[str, ...] = ()
    standings: Mapping[str, Standing] = field(default_factory=dict)
    holds: frozenset[HoldRule] = frozenset()

    def sensitivity(self, topic: Topic) -> Sensitivity:
        return self.sensitivities.get(topic, DEFAULT_SENSITIVITY)

    def assess(self, verdict: Verdict, text: str | None, author_id: str | None) -> Assessment:
        priority = round(1000 * max(verdict.score or 0, verdict.own_score or 0))
        if exemption := self._exemption(author_id):
            return Assessment(Flag.UNCHECKED if verdict.score is None else Flag.CLEAN, exemption, priority)
        flag, reason = self._flag_by_scores(verdict)
        if flag in (Flag.ABUSIVE, Flag.REVIEW) and Kind.THREAT in verdict.kinds:
            priority += THREAT_PRIORITY
        # A blocked word or author asks for a look, but does not make a comment abuse.
        if flag is not Flag.ABUSIVE:
            if self._is_blocked(author_id):
                return Assessment(Flag.REVIEW, FlagReason.BLOCKED_AUTHOR, priority)
            if self._has_blocked_word(text):
                return Assessment(Flag.REVIEW, FlagReason.BLOCKED_WORD, priority)
        return Assessment(flag, reason, priority)

    def hold_rule(
        self, verdict: Verdict, text: str | None, author_id: str | None, threshold: float
    ) -> HoldRule | None:
        """The rule, if any, that holds this comment when it arrives. The thread's score plays no part."""
        if self._exemption(author_id):
            return None
        sure = (verdict.own_score or 0) >= threshold
        if HoldRule.ABUSE in self.holds and sure and self._flag_by_scores(verdict)[0] is Flag.ABUSIVE:
            return HoldRule.ABUSE
        if HoldRule.BLOCKED_AUTHOR in self.holds and self._is_blocked(author_id):
            return HoldRule.BLOCKED_AUTHOR
        if HoldRule.BLOCKED_WORD in self.holds and self._has_blocked_word(text):
            return HoldRule.BLOCKED_WORD
        return None

    def _flag_by_scores(self, verdict: Verdict) -> tuple[Flag, FlagReason | None]:
        if verdict.own_score is None or verdict.score is None:
            return Flag.UNCHECKED, None
        sensitivity = self.sensitivity(verdict.topic)
        if sensitivity is Sensitivity.LOW and Kind.THREAT in verdict.kinds:
            sensitivity = DEFAULT_SENSITIVITY
        abusive, review = judge(verdict.own_score, verdict.score, sensitivity)
        if abusive or not review:
            return Flag.ABUSIVE if abusive else Flag.CLEAN, None
        # Told apart from a comment that its thread tipped, so that its card gives the right reason.
        _, own_words_suffice = judge(verdict.own_score, verdict.own_score, sensitivity)
        return Flag.REVIEW, FlagReason.SENSITIVITY if own_words_suffice else None

    def _exemption(self, author_id: str | None) -> FlagReason | None:
        if author_id is None:
            return None
        if author_id == self.owner_id:
            return FlagReason.OWN
        return FlagReason.TRUSTED if self.standings.get(author_id) is Standing.TRUSTED else None

    def _is_blocked(self, author_id: str | None) -> bool:
        return author_id is not None and self.standings.get(author_id) is Standing.BLOCKED

    def _has_blocked_word(self, text: str | None) -> bool:
        return bool(text and self.blocked_words and matcher(self.blocked_words).find(text))


def rules_for(channel_id: int) -> Rules:
    # Columns, not objects: a long-lived session would otherwise go on seeing the rules as it first read them.
    saved = select(ChannelRules.sensitivities, ChannelRules.blocked_words).filter_by(channel_id=channel_id)
    sensitivities, words = db.session.execute(saved).first() or ({}, [])
    standings = select(AuthorStanding.author_id, AuthorStanding.standing).filter_by(channel_id=channel_id)
    return Rules(
        owner_id=db.session.scalar(select(Channel.youtube_id).filter_by(id=channel_id)),
        sensitivities={Topic(topic): Sensitivity(level) for topic, level in sensitivities.items()},
        blocked_words=tuple(words),
        standings=dict(db.session.execute(standings).all()),
        holds=frozenset(db.session.scalars(select(HoldConsent.rule).filter_by(channel_id=channel_id))),
    )
