"""What a channel's rules make of a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from sqlalchemy import select

from replyguard_detector.verdict import (
    DEFAULT_SENSITIVITY,
    THRESHOLDS,
    Kind,
    Sensitivity,
    Target,
    Topic,
    Verdict,
    judge,
)
from replyguard_server.database import db
from replyguard_server.rules.author_names import BlockedNames, is_impersonator
from replyguard_server.rules.categories import IGNORABLE, IGNORED_BY_DEFAULT, Treatment, abuse_categories
from replyguard_server.rules.links import has_link
from replyguard_server.rules.spam import MERE_LINK, Spam, find_spam
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import FLAGGED, PARTICIPANT_PRIORITY, THREAT_PRIORITY, Flag, SpamReason
from replyguard_server.tables.rules import AuthorStanding, Category, ChannelRules, HoldConsent, Standing
from replyguard_server.words.blocked_words import BlockedWords

# The score for swearing that brings a comment to review, and that for swearing or spam that may hold it.
LIKELY = 0.5
SURE = 0.9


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


class Assessment(NamedTuple):
    flag: Flag
    flag_reason: FlagReason | None
    priority: int
    spam_reason: SpamReason | None = None


class Learnt(NamedTuple):
    """What the channel's decisions say of an undecided comment."""

    # How likely it is to be removed, where that differs from its score.
    score: float | None = None
    text_kept: bool = False


NOTHING_LEARNT = Learnt()


@lru_cache(maxsize=64)
def matcher(words: tuple[str, ...], allowed: tuple[str, ...] = ()) -> BlockedWords:
    return BlockedWords(words, allowed)


@lru_cache(maxsize=64)
def _name_matcher(names: tuple[str, ...]) -> BlockedNames:
    return BlockedNames(names)


def _profanity(verdict: Verdict) -> float:
    return verdict.scores["profanity"] if verdict.scores else 0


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

    def assess(
        self,
        verdict: Verdict,
        text: str | None,
        author_id: str | None,
        author_name: str | None = None,
        in_campaign: bool = False,
        learnt: Learnt = NOTHING_LEARNT,
    ) -> Assessment:
        priority = round(1000 * (learnt.score or max(verdict.score or 0, verdict.own_score or 0)))
        is_wanted = learnt.score and learnt.score >= THRESHOLDS[self.sensitivity(verdict.topic)]
        if exemption := self.exemption(author_id):
            return Assessment(Flag.UNCHECKED if verdict.score is None else Flag.CLEAN, exemption, priority)
        flag, reason = self._flag_by_scores(verdict)
        if flag in FLAGGED:
            target = self.target_of(verdict, text)
            if all(map(self._ignores, chain(*abuse_categories(verdict.kinds, target)))):
                flag, reason = Flag.CLEAN, FlagReason.IGNORED
            elif Kind.THREAT in verdict.kinds:
                priority += THREAT_PRIORITY
            elif learnt.score and not is_wanted:
                flag, reason = Flag.CLEAN, FlagReason.SET_ASIDE
            elif flag is Flag.ABUSIVE and target is Target.PARTICIPANT:
                priority += PARTICIPANT_PRIORITY
            if flag is Flag.ABUSIVE and self._names_owner(text):
                reason = FlagReason.NAMED
        spam = self._spam(verdict, author_id, author_name, in_campaign)
        is_spam_shown = spam is not None and not self._ignores(Category.SPAM)
        if not is_spam_shown and self._minds_link_in(text):
            spam, is_spam_shown = MERE_LINK, True
        # These ask for a look, but do not make a comment abuse.
        if flag is not Flag.ABUSIVE:
            if block := self._block(author_id, author_name):
                flag, reason = Flag.REVIEW, block
            elif self._has_blocked_word(text):
                flag, reason = Flag.REVIEW, FlagReason.BLOCKED_WORD
        if flag not in FLAGGED:
            if spam and is_spam_shown:
                flag, reason, priority = Flag.SPAM, None, round(1000 * spam.confidence)
            elif _profanity(verdict) >= LIKELY and not self._ignores(Category.PROFANITY):
                flag, reason = Flag.REVIEW, FlagReason.PROFANITY
            elif is_wanted and reason is None:
                flag, reason = Flag.REVIEW, FlagReason.BROUGHT_IN
        is_dismissible = flag in FLAGGED and priority < THREAT_PRIORITY
        if learnt.text_kept and is_dismissible and not self._suspects(author_id, author_name):
            flag, reason = Flag.CLEAN, FlagReason.KEPT_TEXT
        return Assessment(flag, reason, priority, spam.reason if spam else None)

    def hold_rules(
        self,
        verdict: Verdict,
        text: str | None,
        author_id: str | None,
        author_name: str | None = None,
        in_campaign: bool = False,
        learnt: Learnt = NOTHING_LEARNT,
        *,
        threshold: float,
    ) -> list[Category]:
        """The rules that hold this comment when it arrives, abuse first. The thread's score plays no part."""
        if not self.holds or self.exemption(author_id):
            return []
        if learnt.text_kept and not self._suspects(author_id, author_name):
            return []
        held: set[Category] = set()
        # Learning can cast doubt on a hold, but never makes one surer.
        certainty = min(verdict.own_score or 0, learnt.score or 1)
        if certainty >= threshold and self._flag_by_scores(verdict)[0] is Flag.ABUSIVE:
            target = self.target_of(verdict, text)
            held.update(*filter(self.holds.issuperset, abuse_categories(verdict.kinds, target)))
        spam = self._spam(verdict, author_id, author_name, in_campaign)
        applies = {
            Category.BLOCKED_AUTHOR: self._block(author_id, author_name) is not None,
            Category.BLOCKED_WORD: Category.BLOCKED_WORD in self.holds and self._has_blocked_word(text),
            Category.SPAM: spam is not None and spam.confidence >= SURE,
            Category.LINK: self._minds_link_in(text),
            Category.PROFANITY: _profanity(verdict) >= SURE,
        }
        return [*sorted(held), *(rule for rule, does in applies.items() if does and rule in self.holds)]

    def target_of(self, verdict: Verdict, text: str | None) -> Target | None:
        return Target.PARTICIPANT if self._names_owner(text) else verdict.target

    def _ignores(self, category: Category) -> bool:
        return self.treatment(category) is Treatment.IGNORE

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

    def exemption(self, author_id: str | None) -> FlagReason | None:
        if author_id is None:
            return None
        if author_id == self.owner_id:
            return FlagReason.OWN
        return FlagReason.TRUSTED if self.standings.get(author_id) is Standing.TRUSTED else None

    def _block(self, author_id: str | None, name: str | None) -> FlagReason | None:
        if author_id is not None and self.standings.get(author_id) is Standing.BLOCKED:
            return FlagReason.BLOCKED_AUTHOR
        is_listed = name and self.blocked_names and _name_matcher(self.blocked_names).matches(name)
        return FlagReason.BLOCKED_NAME if is_listed else None

    def _spam(
        self, verdict: Verdict, author_id: str | None, name: str | None, in_campaign: bool
    ) -> Spam | None:
        return find_spam(verdict, self._is_impersonator(author_id, name), in_campaign)

    def _is_impersonator(self, author_id: str | None, name: str | None) -> bool:
        return is_impersonator(name, author_id, channel_id=self.owner_id, channel_names=self.channel_names)

    def _suspects(self, author_id: str | None, name: str | None) -> bool:
        """Such an author gains nothing by copying a text that was kept."""
        return self._block(author_id, name) is not None or self._is_impersonator(author_id, name)

    def _minds_link_in(self, text: str | None) -> bool:
        return bool(text and not self._ignores(Category.LINK) and has_link(text))

    def _names_owner(self, text: str | None) -> bool:
        return bool(text and self.owner_names and matcher(self.owner_names).find(text))

    def _has_blocked_word(self, text: str | None) -> bool:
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
