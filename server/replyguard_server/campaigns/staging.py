"""Finds the comments of a thread that act out a recommendation: one praises, one asks whom, and one tells."""

from collections import Counter
from itertools import dropwhile

from replyguard_server.campaigns.cues import Cue
from replyguard_server.campaigns.posts import SPAM, SUSPECT, Post, count_accounts

# With fewer parts in the play, it is an ordinary thread that has some spam in it.
SHARE_WITH_A_PART = 0.5
WORDS_IN_A_QUESTION = 40
# A top comment that opens such a play says little more than that money is hard to make.
SUSPECT_OPENING = 0.2


def staged_part(thread: list[Post]) -> list[Post]:
    """The thread comes in order of time."""
    replies = [post for post in thread if not post.is_top]
    referrals = [post for post in replies if _refers(post)]
    suspects = [post for post in thread if post.offers or post.suspicion >= SUSPECT]
    sellers = [post for post in suspects if post.offers or post.suspicion >= SPAM]
    if not referrals or count_accounts(sellers) < 2 or not any(post.offers for post in sellers):
        return []
    questions = list(filter(_asks, replies[: replies.index(referrals[-1])]))
    if not questions or len({*suspects, *questions, *referrals}) < SHARE_WITH_A_PART * len(thread):
        return _naming_the_same([post for post in suspects if not post.is_top])
    if thread[0].is_top and (thread[0].offers or thread[0].suspicion >= SUSPECT_OPENING):
        return thread
    # The bots have answered a real viewer, as others may have before them.
    return list(dropwhile(lambda post: post not in sellers, replies))


def _refers(post: Post) -> bool:
    gives_full_name = post.offers and any(len(name) > 1 for name in post.names())
    return gives_full_name or (Cue.REFERRAL in post.cues and not post.is_cleared)


def _asks(post: Post) -> bool:
    return Cue.QUESTION in post.cues and len(post.words) <= WORDS_IN_A_QUESTION and post.suspicion < SPAM


def _naming_the_same(suspects: list[Post]) -> list[Post]:
    """With those that say how to get in touch."""
    names = {post: post.names() for post in suspects}
    uses = Counter(name for named in names.values() for name in named)
    praising = {post for post in suspects if any(uses[name] > 1 for name in names[post])}
    return [post for post in suspects if post in praising or Cue.REFERRAL in post.cues] if praising else []
