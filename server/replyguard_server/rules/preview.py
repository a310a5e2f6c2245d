"""What rules would have done to a channel's recent comments."""

from dataclasses import dataclass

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
    flagged: int
    newly_flagged: list[Scored]
    no_longer_flagged: list[Scored]
    # Those that a person kept come first: they are the rules' mistakes.
    held: list[Scored]

    @property
    def kept(self) -> int:
        return sum(comment.action is Action.KEEP for comment in self.held)


def preview(channel_id: int, rules: Rules) -> Preview:
    recent = SCORED.where(StoredComment.channel_id == channel_id).order_by(StoredComment.published_at.desc())
    comments = read_scored(recent.limit(RECENT_COMMENTS))
    threshold = current_detector().hold_threshold if HoldRule.ABUSE in rules.holds else 1
    result = Preview(len(comments), 0, [], [], [])
    for comment in comments:
        rule_input = comment.rule_input()
        if rules.assess(*rule_input).flag in FLAGGED:
            result.flagged += 1
            if comment.flag not in FLAGGED:
                result.newly_flagged.append(comment)
            if rules.hold_rule(*rule_input, threshold):
                result.held.append(comment)
        elif comment.flag in FLAGGED:
            result.no_longer_flagged.append(comment)
    result.held.sort(key=lambda comment: comment.action is not Action.KEEP)
    return result
