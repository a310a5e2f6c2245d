"""What rules would have done to a channel's recent comments."""

from dataclasses import dataclass, field

from replyguard_server.detection import current_detector
from replyguard_server.rules.flagging import Rules
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.comments import Action, Flag, StoredComment
from replyguard_server.tables.rules import HoldRule

RECENT_COMMENTS = 1000
FLAGGED = (Flag.REVIEW, Flag.ABUSIVE)


@dataclass
class Preview:
    looked_at: int
    flagged: list[Scored] = field(default_factory=list)
    newly_flagged: list[Scored] = field(default_factory=list)
    no_longer_flagged: list[Scored] = field(default_factory=list)
    held: list[Scored] = field(default_factory=list)
    # The rules' mistakes: what they would catch, had a person not kept it. These are in no other list.
    kept: list[Scored] = field(default_factory=list)


def preview(channel_id: int, rules: Rules) -> Preview:
    recent = SCORED.where(StoredComment.channel_id == channel_id).order_by(StoredComment.published_at.desc())
    comments = read_scored(recent.limit(RECENT_COMMENTS))
    threshold = current_detector().hold_threshold if HoldRule.ABUSE in rules.holds else 1
    result = Preview(len(comments))
    for comment in comments:
        rule_input = comment.rule_input()
        is_flagged = rules.assess(*rule_input).flag in FLAGGED
        if comment.action is Action.KEEP:
            if is_flagged:
                result.kept.append(comment)
        elif is_flagged:
            result.flagged.append(comment)
            if comment.flag not in FLAGGED:
                result.newly_flagged.append(comment)
            if rules.hold_rule(*rule_input, threshold):
                result.held.append(comment)
        elif comment.flag in FLAGGED:
            result.no_longer_flagged.append(comment)
    return result
