"""How often the detector agreed with people's decisions, and the sensitivity that would agree best."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from replyguard_detector.verdict import Sensitivity, Topic
from replyguard_server.database import db
from replyguard_server.rules.flagging import FlagReason, Rules, rules_for
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.comments import FLAGGED, Action, StoredComment
from replyguard_server.tables.decisions import Decision

RECENT_DECISIONS = 1000
DECISIONS_FOR_A_SUGGESTION = 20
# Fewer mistakes saved than this may be chance.
MISTAKES_SAVED_FOR_A_SUGGESTION = 3
# Below this a sensitivity suits nobody, even if it is the best one.
SUITABLE_PERCENT = 75


class Tally(NamedTuple):
    agreed: int
    flagged_but_kept: int
    missed: int

    @property
    def decisions(self) -> int:
        return sum(self)

    @property
    def percent(self) -> int:
        return 100 * self.agreed // self.decisions

    @property
    def is_suitable(self) -> bool:
        return self.percent >= SUITABLE_PERCENT


@dataclass
class TopicAgreement:
    topic: Topic
    current: Sensitivity
    tallies: dict[Sensitivity, Tally]

    @property
    def tally(self) -> Tally:
        return self.tallies[self.current]

    @property
    def suggestion(self) -> Sensitivity | None:
        """None while there are too few decisions to say."""
        if self.tally.decisions < DECISIONS_FOR_A_SUGGESTION:
            return None
        # Of equally good levels, the middle one is the smaller change.
        best = max(Sensitivity, key=lambda level: (self.tallies[level].agreed, level is Sensitivity.MEDIUM))
        saved = self.tallies[best].agreed - self.tally.agreed
        return best if saved >= MISTAKES_SAVED_FOR_A_SUGGESTION else self.current


def agreement(channel_id: int) -> list[TopicAgreement]:
    rules = rules_for(channel_id)
    decided = _decided_by_people(channel_id)
    return [
        TopicAgreement(
            topic, rules.sensitivity(topic), _tallies(topic, [c for c in decided if c.topic is topic])
        )
        for topic in Topic
    ]


def _decided_by_people(channel_id: int) -> list[Scored]:
    """Leaves out spam and what another rule flagged or cleared, since the sensitivity had no say."""
    recent = select(Decision.comment_id, Decision.automatic).filter_by(channel_id=channel_id)
    steps = db.session.execute(recent.order_by(Decision.id.desc()).limit(RECENT_DECISIONS)).all()
    ids = [comment_id for comment_id, automatic in dict(reversed(steps)).items() if not automatic]
    return [
        comment
        for comment in read_scored(SCORED.where(StoredComment.id.in_(ids)))
        if comment.action
        and comment.score is not None
        and comment.spam_reason is None
        and comment.flag_reason in (None, FlagReason.SENSITIVITY, FlagReason.NAMED)
    ]


def _tallies(topic: Topic, comments: list[Scored]) -> dict[Sensitivity, Tally]:
    cases = [(comment.rule_input(), comment.action is not Action.KEEP) for comment in comments]
    tallies = {}
    for level in Sensitivity:
        rules = Rules(sensitivities={topic: level})
        seen = Counter((rules.assess(*rule_input).flag in FLAGGED, removed) for rule_input, removed in cases)
        tallies[level] = Tally(seen[True, True] + seen[False, False], seen[True, False], seen[False, True])
    return tallies
