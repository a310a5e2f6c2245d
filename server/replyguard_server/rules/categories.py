"""The sorts of comment that the rules tell apart, and what can be done with each."""

from collections.abc import Collection
from enum import StrEnum

from replyguard_detector.verdict import Kind, Target
from replyguard_server.tables.rules import Category


class Treatment(StrEnum):
    IGNORE = "ignore"
    REVIEW = "review"
    HOLD = "hold"


INSULTS = frozenset(map(Category, Target))
ALL_ABUSE = INSULTS | {Category.THREAT, Category.IDENTITY_ATTACK, Category.SEXUAL}
IGNORABLE = frozenset(Category) - {Category.THREAT, Category.BLOCKED_WORD, Category.BLOCKED_AUTHOR}
IGNORED_BY_DEFAULT = frozenset([Category.PROFANITY, Category.LINK])

# Each fits into a sentence, as in "Stopped holding threats".
DESCRIPTIONS = {
    Category.THREAT: "threats",
    Category.IDENTITY_ATTACK: "identity attacks",
    Category.SEXUAL: "sexual harassment",
    Category.PARTICIPANT: "insults at the creator or a commenter",
    Category.OUTSIDER: "insults at someone talked about",
    Category.GROUP: "insults at a group",
    Category.PROFANITY: "swearing",
    Category.SPAM: "spam",
    Category.LINK: "comments with a link",
    Category.BLOCKED_WORD: "comments with a blocked word",
    Category.BLOCKED_AUTHOR: "comments by authors on the watchlist",
}


def abuse_categories(kinds: Collection[Kind], target: Target | None) -> list[frozenset[Category]]:
    """For each kind, the categories that it may be in. That is one, but for an insult of unknown target."""
    insult = frozenset([Category(target)]) if target else INSULTS
    return [insult if kind is Kind.INSULT else frozenset([Category(kind)]) for kind in kinds or [Kind.INSULT]]
