"""What rules would have done to a channel's recent comments."""

from dataclasses import dataclass, field

from replyguard_server.database.planning import using
from replyguard_server.decisions.delivery import latest_decisions
from replyguard_server.detection import current_detector
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.flagging import Rules
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.comment_indexes import DECIDED, DECIDED_BY_TIME
from replyguard_server.tables.comments import FLAGGED, Action, StoredComment
from replyguard_server.tables.rules import Category

# Blocked words are looked for in each, while the owner waits.
RECENT_COMMENTS = 500
# On a busy channel, few of the recent ones have been decided on yet.
RECENT_DECISIONS = 200


@dataclass
class HoldTrial:
    """What one hold rule would have caught, by what people made of it."""

    removed: list[Scored] = field(default_factory=list)
    kept: list[Scored] = field(default_factory=list)
    undecided: list[Scored] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.removed) + len(self.kept) + len(self.undecided)


@dataclass
class Preview:
    looked_at: int
    # How many older comments, all decided on, the holds were tried on too.
    older: int
    trials: dict[Category, HoldTrial]
    flagged: list[Scored] = field(default_factory=list)
    newly_flagged: list[Scored] = field(default_factory=list)
    no_longer_flagged: list[Scored] = field(default_factory=list)
    held: list[Scored] = field(default_factory=list)
    # The rules' mistakes: what they would catch, had a person not kept it. These are in no list above.
    kept: list[Scored] = field(default_factory=list)


def preview(channel_id: int, rules: Rules) -> Preview:
    recent = SCORED.where(StoredComment.channel_id == channel_id).order_by(StoredComment.published_at.desc())
    comments = read_scored(recent.limit(RECENT_COMMENTS))
    recent_ids = {comment.id for comment in comments}
    decided = read_scored(using(DECIDED_BY_TIME, recent).where(DECIDED).limit(RECENT_DECISIONS))
    older = [comment for comment in decided if rules.holds and comment.id not in recent_ids]
    threshold = current_detector().hold_threshold if rules.holds & ALL_ABUSE else 1
    result = Preview(
        len(comments), len(older), {rule: HoldTrial() for rule in Category if rule in rules.holds}
    )
    decisions = latest_decisions([comment.id for comment in comments + older if comment.action])
    held_by_rules = {id for id, decision in decisions.items() if decision.automatic}
    for comment in comments + older:
        ruling = comment.ruling(rules)
        is_flagged = ruling.assessment().flag in FLAGGED
        holds = ruling.holds(threshold) if is_flagged else []
        for trial in map(result.trials.__getitem__, holds):
            if comment.action is None or comment.id in held_by_rules:
                trial.undecided.append(comment)
            else:
                (trial.kept if comment.action is Action.KEEP else trial.removed).append(comment)
        if comment.id not in recent_ids:
            if holds and comment.action is Action.KEEP:
                result.kept.append(comment)
        elif comment.action is Action.KEEP:
            if is_flagged:
                result.kept.append(comment)
        elif is_flagged:
            result.flagged.append(comment)
            if comment.flag not in FLAGGED:
                result.newly_flagged.append(comment)
            if holds:
                result.held.append(comment)
        elif comment.flag in FLAGGED:
            result.no_longer_flagged.append(comment)
    return result
