"""Automatic holds, and their withdrawal when a rule changes before they are sent."""

import math
from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import select

from replyguard_server.audit import Actor
from replyguard_server.database import db
from replyguard_server.decisions.history import Choice, History, Subject, add_decisions
from replyguard_server.detection import current_detector
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action, StoredComment, Visibility
from replyguard_server.tables.decisions import Decision, Delivery
from replyguard_server.tables.rules import Category
from replyguard_server.youtube.connection import why_cannot_act

ABUSE_ACTOR = Actor("Rule: clear abuse")
RULE_ACTORS = {
    **dict.fromkeys(ALL_ABUSE, ABUSE_ACTOR),
    Category.PROFANITY: Actor("Rule: swearing"),
    Category.SPAM: Actor("Rule: spam"),
    Category.LINK: Actor("Rule: link"),
    Category.BLOCKED_WORD: Actor("Rule: blocked word"),
    Category.BLOCKED_AUTHOR: Actor("Rule: watchlist"),
}


def hold_by_rules(channel: Channel, comments: Iterable[Scored]) -> None:
    rules = rules_for(channel.id)
    if not rules.holds or why_cannot_act(channel):
        return
    threshold = current_detector().hold_threshold
    caught = defaultdict(list)
    for comment in comments:
        if categories := comment.ruling(rules).holds(threshold):
            caught[RULE_ACTORS[categories[0]]].append(comment.id)
    for actor, ids in caught.items():
        add_decisions(channel, ids, _hold_if_undecided, actor, "Hold {}", automatic=True)


def _hold_if_undecided(comment: Subject, _history: History) -> Choice | None:
    undecided = comment.action is None and comment.visibility is Visibility.PUBLISHED
    return Choice(Action.HOLD, None) if undecided else None


def withdraw_unsent_holds(channel: Channel, actor: Actor) -> None:
    """Take back those that today's rules would not make. The caller holds the channel's lock."""
    unsent = (
        Decision.state.in_([Delivery.PENDING, Delivery.FAILED])
        & (Decision.channel_id == channel.id)
        & Decision.automatic
    )
    held_by = dict(db.session.execute(select(Decision.comment_id, Decision.actor_name).where(unsent)).all())
    rules, still_caught = rules_for(channel.id), set()
    for comment in read_scored(SCORED.where(StoredComment.id.in_(select(Decision.comment_id).where(unsent)))):
        # The rules for abuse are tried first, so the actor tells whether the model's threshold was met.
        threshold = 0 if held_by[comment.id] == ABUSE_ACTOR.name else math.inf
        if comment.ruling(rules).holds(threshold):
            still_caught.add(comment.id)
    add_decisions(channel, held_by.keys() - still_caught, _withdraw, actor, "Withdrew the unsent hold on {}")


def _withdraw(comment: Subject, _history: History) -> Choice | None:
    return Choice(None, None) if comment.visibility is Visibility.PUBLISHED else None
