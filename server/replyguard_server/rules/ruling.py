"""What a channel's rules make of one comment: its flag, its place in the queue, and what holds it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from replyguard_detector.verdict import (
    DEFAULT_SENSITIVITY,
    THRESHOLDS,
    Kind,
    Sensitivity,
    Target,
    Verdict,
    judge,
)
from replyguard_server.rules.author_names import is_impersonator
from replyguard_server.rules.categories import abuse_categories
from replyguard_server.rules.flagging import FlagReason, Rules
from replyguard_server.rules.links import has_link
from replyguard_server.rules.spam import MERE_LINK, Spam, find_spam
from replyguard_server.tables.comments import FLAGGED, PARTICIPANT_PRIORITY, THREAT_PRIORITY, Flag, SpamReason
from replyguard_server.tables.rules import Category

# The score for swearing that brings a comment to review, and that for swearing or spam that may hold it.
LIKELY = 0.5
SURE = 0.9

Flagging = tuple[Flag, FlagReason | None]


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


def is_shown_after_learning(learnt_score: float, was_flagged: bool, threshold: float) -> bool:
    """Hiding abuse is worse than showing a card too many, so a flag is set aside only well below the bar."""
    return learnt_score >= (threshold / 2 if was_flagged else threshold)


@dataclass
class Ruling:
    rules: Rules
    verdict: Verdict
    text: str | None
    author_id: str | None
    author_name: str | None = None
    in_campaign: bool = False
    learnt: Learnt = NOTHING_LEARNT

    def assessment(self) -> Assessment:
        verdict = self.verdict
        priority = round(1000 * (self.learnt.score or max(verdict.score or 0, verdict.own_score or 0)))
        if exemption := self.rules.exemption(self.author_id):
            return Assessment(Flag.UNCHECKED if verdict.score is None else Flag.CLEAN, exemption, priority)
        flag, reason = self._flag_as_abuse()
        is_threat = flag in FLAGGED and Kind.THREAT in verdict.kinds
        if is_threat:
            priority += THREAT_PRIORITY
        elif flag is Flag.ABUSIVE and self._target is Target.PARTICIPANT:
            priority += PARTICIPANT_PRIORITY
        spam = self._shown_spam or self._spam
        if flag is not Flag.ABUSIVE:
            flag, reason = self._flag_by_other_rules(flag, reason)
        if spam and flag is Flag.SPAM:
            priority = round(1000 * spam.confidence)
        if self._is_kept_text() and not is_threat and (flag in FLAGGED or reason is FlagReason.SET_ASIDE):
            flag, reason = Flag.CLEAN, FlagReason.KEPT_TEXT
        return Assessment(flag, reason, priority, spam.reason if spam else None)

    def holds(self, threshold: float) -> list[Category]:
        """The rules that hold this comment when it arrives, abuse first. The thread's score plays no part."""
        holding = self.rules.holds
        if not holding or self.rules.exemption(self.author_id) or self._is_kept_text():
            return []
        held: set[Category] = set()
        # Learning can cast doubt on a hold, but never makes one surer.
        certainty = min(self.verdict.own_score or 0, self.learnt.score or 1)
        if certainty >= threshold and self._flag_by_scores()[0] is Flag.ABUSIVE:
            held.update(*filter(holding.issuperset, abuse_categories(self.verdict.kinds, self._target)))
        applies = {
            Category.BLOCKED_AUTHOR: self._block is not None,
            Category.BLOCKED_WORD: Category.BLOCKED_WORD in holding and self._has_blocked_word,
            Category.SPAM: self._spam is not None and self._spam.confidence >= SURE,
            Category.LINK: self._has_unwanted_link(),
            Category.PROFANITY: self._profanity() >= SURE,
        }
        return [*sorted(held), *(rule for rule, does in applies.items() if does and rule in holding)]

    def _flag_by_scores(self) -> Flagging:
        verdict = self.verdict
        if verdict.own_score is None or verdict.score is None:
            return Flag.UNCHECKED, None
        sensitivity = self.rules.sensitivity(verdict.topic)
        if sensitivity is Sensitivity.LOW and Kind.THREAT in verdict.kinds:
            sensitivity = DEFAULT_SENSITIVITY
        abusive, review = judge(verdict.own_score, verdict.score, sensitivity)
        if abusive or not review:
            return Flag.ABUSIVE if abusive else Flag.CLEAN, None
        # Told apart from a comment that its thread tipped, so that its card gives the right reason.
        _, own_words_suffice = judge(verdict.own_score, verdict.own_score, sensitivity)
        return Flag.REVIEW, FlagReason.SENSITIVITY if own_words_suffice else None

    def _flag_as_abuse(self) -> Flagging:
        flag, reason = self._flag_by_scores()
        if flag not in FLAGGED:
            return flag, reason
        if all(map(self.rules.ignores, chain(*abuse_categories(self.verdict.kinds, self._target)))):
            return Flag.CLEAN, FlagReason.IGNORED
        if flag is Flag.ABUSIVE and self.rules.names_owner(self.text):
            return flag, FlagReason.NAMED
        if Kind.THREAT not in self.verdict.kinds and not self._is_shown_after_learning(was_flagged=True):
            return Flag.CLEAN, FlagReason.SET_ASIDE
        return flag, reason

    def _flag_by_other_rules(self, flag: Flag, reason: FlagReason | None) -> Flagging:
        """These ask for a look, but do not make a comment abuse."""
        if self._block:
            return Flag.REVIEW, self._block
        if self._has_blocked_word:
            return Flag.REVIEW, FlagReason.BLOCKED_WORD
        if flag in FLAGGED:
            return flag, reason
        if self._shown_spam:
            return Flag.SPAM, None
        if self._profanity() >= LIKELY and not self.rules.ignores(Category.PROFANITY):
            return Flag.REVIEW, FlagReason.PROFANITY
        if reason is None and self._is_shown_after_learning(was_flagged=False):
            return Flag.REVIEW, FlagReason.BROUGHT_IN
        return flag, reason

    def _is_shown_after_learning(self, was_flagged: bool) -> bool:
        if not self.learnt.score:
            return was_flagged
        threshold = THRESHOLDS[self.rules.sensitivity(self.verdict.topic)]
        return is_shown_after_learning(self.learnt.score, was_flagged, threshold)

    def _is_kept_text(self) -> bool:
        """A listed author or an impersonator gains nothing by copying one."""
        return self.learnt.text_kept and not self._block and not self._is_impersonator()

    def _is_impersonator(self) -> bool:
        return is_impersonator(
            self.author_name,
            self.author_id,
            channel_id=self.rules.owner_id,
            channel_names=self.rules.channel_names,
        )

    def _has_unwanted_link(self) -> bool:
        return bool(self.text and not self.rules.ignores(Category.LINK) and has_link(self.text))

    def _profanity(self) -> float:
        return self.verdict.scores["profanity"] if self.verdict.scores else 0

    @cached_property
    def _spam(self) -> Spam | None:
        return find_spam(self.verdict, self.text, self._is_impersonator(), self.in_campaign)

    @cached_property
    def _shown_spam(self) -> Spam | None:
        if self._spam and not self.rules.ignores(Category.SPAM):
            return self._spam
        return MERE_LINK if self._has_unwanted_link() else None

    @cached_property
    def _target(self) -> Target | None:
        return self.rules.target_of(self.verdict, self.text)

    @cached_property
    def _block(self) -> FlagReason | None:
        return self.rules.block(self.author_id, self.author_name)

    @cached_property
    def _has_blocked_word(self) -> bool:
        return self.rules.has_blocked_word(self.text)
