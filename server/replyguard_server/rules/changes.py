"""Saving a channel's rules, with the owner's consent to each automatic hold."""

import re

from sqlalchemy import delete, select

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Topic
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.database import db, storable
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.rules.categories import DESCRIPTIONS, IGNORABLE
from replyguard_server.rules.flagging import Rules, matcher, rules_for
from replyguard_server.rules.holds import withdraw_unsent_holds
from replyguard_server.rules.reapplying import request_reapplication
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.rules import Category, ChannelRules, HoldConsent
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import why_cannot_act

MOST_WORDS = 1000
LONGEST_WORD = 100
_COMMAS = re.compile("[,\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{ARABIC COMMA}]")
_QUOTED = re.compile('["“„«「] ?(.+?) ?["”“»」]')


def parse_words(typed: str) -> tuple[str, ...]:
    """Words or phrases on separate lines, or between commas as YouTube Studio lists them."""
    lines = (" ".join(line.split()) for line in _COMMAS.sub("\n", storable(typed)).splitlines())
    words = (quoted[1] if (quoted := _QUOTED.fullmatch(line)) else line for line in lines)
    unique = tuple({word.casefold(): word for word in words if word}.values())
    if len(unique) > MOST_WORDS:
        raise ReplyguardError(f"That is {len(unique):,} entries. Keep the list to {MOST_WORDS:,}.")
    if any(len(word) > LONGEST_WORD for word in unique):
        raise ReplyguardError(f"An entry is over {LONGEST_WORD} characters. Put each on its own line.")
    if unusable := [word for word in unique if not matcher(unique).find(word)]:
        raise ReplyguardError(f"“{unusable[0]}” can never match. Use letters, digits or emoji.")
    return unique


def consents(channel_id: int) -> dict[Category, HoldConsent]:
    given = db.session.scalars(select(HoldConsent).filter_by(channel_id=channel_id))
    return {consent.rule: consent for consent in given}


def has_saved_rules(channel_id: int) -> bool:
    return db.session.get(ChannelRules, channel_id) is not None


@transaction()
def save_rules(channel: Channel, rules: Rules, actor: Actor) -> None:
    """Save all but the authors' standings. Turning a hold on records the actor's consent."""
    lock_channel(channel.id)
    before = rules_for(channel.id)
    if rules.holds - before.holds and (reason := why_cannot_act(channel)):
        raise ReplyguardError(reason)
    db.session.merge(
        ChannelRules(
            channel_id=channel.id,
            sensitivities={topic: rules.sensitivity(topic) for topic in Topic},
            blocked_words=list(rules.blocked_words),
            allowed_phrases=list(rules.allowed_phrases),
            blocked_names=list(rules.blocked_names),
            ignored=sorted(_ignored(rules)),
            owner_names=list(rules.owner_names),
        )
    )
    if changes := _flagging_changes(before, rules):
        request_reapplication(channel.id)
    for rule in sorted(rules.holds - before.holds):
        db.session.merge(HoldConsent(channel_id=channel.id, rule=rule, given_by=actor.name))
        changes.append(f"Consented to holding {DESCRIPTIONS[rule]} automatically")
    for rule in sorted(before.holds - rules.holds):
        db.session.execute(delete(HoldConsent).filter_by(channel_id=channel.id, rule=rule))
        changes.append(f"Stopped holding {DESCRIPTIONS[rule]} automatically")
    for change in changes:
        audit.record(channel.id, actor, change)
    withdraw_unsent_holds(channel, actor)


def _ignored(rules: Rules) -> set[Category]:
    return {category for category in IGNORABLE if rules.ignores(category)}


def _flagging_changes(before: Rules, after: Rules) -> list[str]:
    changes = [
        f"Set the sensitivity for the topic “{topic}” to {after.sensitivity(topic)}"
        for topic in Topic
        if after.sensitivity(topic) is not before.sensitivity(topic)
    ]
    changes += [
        f"{'Started' if category in _ignored(after) else 'Stopped'} ignoring {DESCRIPTIONS[category]}"
        for category in sorted(_ignored(before) ^ _ignored(after))
    ]
    if set(after.owner_names) != set(before.owner_names):
        changes.append("Changed the names that the creator goes by")
    for noun, old, new in [
        ("blocked word", before.blocked_words, after.blocked_words),
        ("allowed phrase", before.allowed_phrases, after.allowed_phrases),
        ("watchlist name", before.blocked_names, after.blocked_names),
    ]:
        if added := set(new) - set(old):
            changes.append(f"Added {counted(len(added), noun)}")
        if removed := set(old) - set(new):
            changes.append(f"Removed {counted(len(removed), noun)}")
    return changes
