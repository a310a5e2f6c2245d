"""Finds the comments of a thread that act out a recommendation: one praises, one asks whom, and one tells."""

from collections import Counter
from collections.abc import Callable
from itertools import dropwhile

from replyguard_server.campaigns.posts import SPAM, SUSPECT, Post, count_accounts
from replyguard_server.words.cues import Cue
from replyguard_server.words.marks import Mark, is_contact, marks_in

# With fewer parts in the play, it is an ordinary thread that has some spam in it.
SHARE_WITH_A_PART = 0.5
LONGEST_PLAY = 25
WORDS_IN_A_LINE = 40
# A top comment that opens such a play says little more than that money is hard to make.
SUSPECT_OPENING = 0.2


def staged_part(thread: list[Post], is_local: Callable[[Mark], bool]) -> list[Post]:
    """The thread comes in order of time. `is_local` tells whether a name stands in no other thread."""
    naming = _talking_up(thread, is_local)
    return max(_selling(thread), _from_the_opening(thread, naming) if naming else [], key=len)


def _selling(thread: list[Post]) -> list[Post]:
    """Where several accounts make offers, and one says where to go."""
    replies = [post for post in thread if not post.is_top]
    referrals = [post for post in replies if _refers(post)]
    suspects = [post for post in thread if post.offers or post.suspicion >= SUSPECT]
    sellers = [post for post in suspects if post.offers or post.suspicion >= SPAM]
    if not referrals or count_accounts(sellers) < 2 or not any(post.offers for post in sellers):
        return []
    questions = list(filter(_asks, replies[: replies.index(referrals[-1])]))
    if not questions or len({*suspects, *questions, *referrals}) < SHARE_WITH_A_PART * len(thread):
        return _naming_the_same([post for post in suspects if not post.is_top])
    return _from_the_opening(thread, sellers)


def _talking_up(thread: list[Post], is_local: Callable[[Mark], bool]) -> list[Post]:
    """The replies of several accounts that bring up one stranger, where the thread has signs of a sale."""
    cues = {cue for post in thread if not post.is_cleared for cue in post.cues}
    has_spam = any(post.suspicion >= SPAM for post in thread)
    signs = has_spam + (Cue.REFERRAL in cues) + bool(cues & {Cue.MONEY, Cue.OFFER})
    if not signs or len(thread) > LONGEST_PLAY or not any(map(_asks, thread)):
        return []
    lines = [post for post in thread if len(post.words) <= WORDS_IN_A_LINE]
    for name in sorted(
        {name for post in lines for name in post.names() if len(name) > 1 or is_contact(name)}
    ):
        naming = [post for post in lines if name in marks_in(post.words)]
        is_suspect = signs > 1 and (
            has_spam or any(post.offers or post.suspicion >= SUSPECT for post in naming)
        )
        is_suspect = is_suspect or any(_gives_handle_of(name, post) for post in lines)
        # Replies repeat a name from the top comment, so that counts only if the top comment is spam.
        is_brought_up = count_accounts(naming) > 1 and (not naming[0].is_top or naming[0].suspicion >= SPAM)
        if is_suspect and is_brought_up and is_local(name):
            return naming
    return []


def _gives_handle_of(name: Mark, post: Post) -> bool:
    """As in "odilefarrowby on Telegram"."""
    joined = "".join(name)
    return len(name) > 1 and _refers(post) and any(joined in word for word in post.words)


def _from_the_opening(thread: list[Post], sellers: list[Post]) -> list[Post]:
    top = thread[0]
    if (
        top.is_top
        and not top.is_cleared
        and (top.cues & {Cue.OFFER, Cue.MONEY} or top.suspicion >= SUSPECT_OPENING)
    ):
        return thread
    # The bots have answered a real viewer, as others may have before them.
    return list(dropwhile(lambda post: post.is_top or post not in sellers, thread))


def _refers(post: Post) -> bool:
    gives_full_name = post.offers and any(len(name) > 1 for name in post.names())
    return gives_full_name or (Cue.REFERRAL in post.cues and not post.is_cleared)


def _asks(post: Post) -> bool:
    return Cue.QUESTION in post.cues and len(post.words) <= WORDS_IN_A_LINE and post.suspicion < SPAM


def _naming_the_same(suspects: list[Post]) -> list[Post]:
    """With those that say how to get in touch."""
    names = {post: post.names() for post in suspects}
    uses = Counter(name for named in names.values() for name in named)
    praising = {post for post in suspects if any(uses[name] > 1 for name in names[post])}
    return [post for post in suspects if post in praising or Cue.REFERRAL in post.cues] if praising else []
