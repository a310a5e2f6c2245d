"""A channel's rules, and the reasons that they give for a flag."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache

from sqlalchemy import select

from replyguard_detector.verdict import (
    DEFAULT_SENSITIVITY,
    Sensitivity,
    Target,
    Topic,
    Verdict,
)
from replyguard_server.database import db
from replyguard_server.rules.author_names import BlockedNames
from replyguard_server.rules.categories import IGNORABLE, IGNORED_BY_DEFAULT, Treatment
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.rules import AuthorStanding, Category, ChannelRules, HoldConsent, Standing
from replyguard_server.words.blocked_words import BlockedWords


class FlagReason(StrEnum):
    OWN = "own"
    TRUSTED = "trusted"
    BLOCKED_WORD = "blocked_word"
    BLOCKED_AUTHOR = "blocked_author"
    BLOCKED_NAME = "blocked_name"
    SENSITIVITY = "sensitivity"
    NAMED = "named"
    PROFANITY = "profanity"
    IGNORED = "ignored"
    BROUGHT_IN = "brought_in"
    SET_ASIDE = "set_aside"
    KEPT_TEXT = "kept_text"

    @property
    def label(self) -> str:
        return {
            self.OWN: "Your own comment",
            self.TRUSTED: "Trusted author",
            self.BLOCKED_WORD: "Blocked word",
            self.BLOCKED_AUTHOR: "The author is on the watchlist",
            self.BLOCKED_NAME: "The name is on the watchlist",
            self.SENSITIVITY: "Borderline, shown at high sensitivity",
            self.NAMED: "Aimed at the creator, by name",
            self.PROFANITY: "Swearing",
            self.IGNORED: "Ignored by the channel's rules",
            self.BROUGHT_IN: "Like comments that were removed",
            self.SET_ASIDE: "Set aside: like comments that were kept",
            self.KEPT_TEXT: "Set aside: the same text was kept",
        }[self]


@lru_cache(maxsize=64)
def matcher(words: tuple[str, ...], allowed: tuple[str, ...] = ()) -> BlockedWords:
    return BlockedWords(words, allowed)


@lru_cache(maxsize=64)
def _name_matcher(names: tuple[str, ...]) -> BlockedNames:
    return BlockedNames(names)


@dataclass(frozen=True)
class Rules:
    # The channel's own YouTube id, which is the author id of the owner's comments.
    owner_id: str | None = None
    sensitivities: Mapping[Topic, Sensitivity] = field(default_factory=dict)
    blocked_words: tuple[str, ...] = ()
    standings: Mapping[str, Standing] = field(default_factory=dict)
    ignored: frozenset[Category] = IGNORED_BY_DEFAULT
    holds: frozenset[Category] = frozenset()
    owner_names: tuple[str, ...] = ()
    allowed_phrases: tuple[str, ...] = ()
    blocked_names: tuple[str, ...] = ()
    # Its title and handle on YouTube.
    channel_names: tuple[str, ...] = ()

    def sensitivity(self, topic: Topic) -> Sensitivity:
        return self.sensitivities.get(topic, DEFAULT_SENSITIVITY)

    def treatment(self, category: Category) -> Treatment:
        if category in self.holds:
            return Treatment.HOLD
        return Treatment.IGNORE if category in self.ignored & IGNORABLE else Treatment.REVIEW

    def exemption(self, author_id: str | None) -> FlagReason | None:
        if author_id is None:
            return None
        if author_id == self.owner_id:
            return FlagReason.OWN
        return FlagReason.TRUSTED if self.standings.get(author_id) is Standing.TRUSTED else None

    def ignores(self, category: Category) -> bool:
        return self.treatment(category) is Treatment.IGNORE

    def block(self, author_id: str | None, name: str | None) -> FlagReason | None:
        if author_id is not None and self.standings.get(author_id) is Standing.BLOCKED:
            return FlagReason.BLOCKED_AUTHOR
        is_listed = name and self.blocked_names and _name_matcher(self.blocked_names).matches(name)
        return FlagReason.BLOCKED_NAME if is_listed else None

    def names_owner(self, text: str | None) -> bool:
        return bool(text and self.owner_names and matcher(self.owner_names).find(text))

    def target_of(self, verdict: Verdict, text: str | None) -> Target | None:
        return Target.PARTICIPANT if self.names_owner(text) else verdict.target

    def has_blocked_word(self, text: str | None) -> bool:
        return bool(
            text and self.blocked_words and matcher(self.blocked_words, self.allowed_phrases).find(text)
        )


def rules_for(channel_id: int) -> Rules:
    # Columns, not objects: a long-lived session would otherwise go on seeing the rules as it first read them.
    channel = select(Channel.youtube_id, Channel.title, Channel.handle).filter_by(id=channel_id)
    owner_id, *channel_names = db.session.execute(channel).first() or (None,)
    standings = select(AuthorStanding.author_id, AuthorStanding.standing).filter_by(channel_id=channel_id)
    rules = Rules(
        owner_id=owner_id,
        channel_names=tuple(filter(None, channel_names)),
        standings=dict(db.session.execute(standings).all()),
        holds=frozenset(db.session.scalars(select(HoldConsent.rule).filter_by(channel_id=channel_id))),
    )
    saved = db.session.execute(select(ChannelRules.__table__).filter_by(channel_id=channel_id)).first()
    if saved is None:
        return rules
    return replace(
        rules,
        sensitivities={Topic(topic): Sensitivity(level) for topic, level in saved.sensitivities.items()},
        ignored=frozenset(map(Category, saved.ignored)),
        owner_names=tuple(saved.owner_names),
        blocked_words=tuple(saved.blocked_words),
        allowed_phrases=tuple(saved.allowed_phrases),
        blocked_names=tuple(saved.blocked_names),
    )
