"""Finds campaigns among a few thousand comments.

Sharing words is not enough, since fans share memes and lyrics. The comments that share them must, on
average, read like advertising.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain
from statistics import fmean, median_low

from replyguard_server.campaigns.cues import MESSENGERS
from replyguard_server.campaigns.marks import PHRASE, Mark, is_contact, marks_in, phrases_in, words_of
from replyguard_server.campaigns.posts import SUSPECT, Post, count_accounts
from replyguard_server.campaigns.staging import staged_part

ACCOUNTS = 3
WITHIN = timedelta(days=7)
# The average suspicion that is needed. The likelier a mark is to be shared by chance, the more.
FOR_A_PHRASE = 0.55
FOR_A_WORD = 0.45
FOR_A_FULL_NAME = 0.25
# Bots give capitals to "Trading" too, but most people do not.
WRITTEN_AS_A_NAME = 0.6
# Unrelated spam names these, and so does everybody else.
WELL_KNOWN = (
    f"{MESSENGERS} youtube google twitter tiktok discord amazon paypal bitcoin ethereum binance coinbase"
)


def find_campaigns(posts: Sequence[Post], own_words: Iterable[str]) -> list[set[Post]]:
    """Posts come in order of time. `own_words` are the channel's, which fans repeat with good reason."""
    posts = [post for post in posts if not post.is_warning]
    threads = defaultdict(list)
    for post in posts:
        threads[post.thread_id].append(post)
    staged = (staged_part(thread) for thread in threads.values() if len(thread) >= ACCOUNTS)
    groups = chain(staged, sorted(_sharing_a_mark(posts, own_words), key=len, reverse=True))
    return _merged({post for post in group if not post.is_cleared} for group in groups if group)


def _sharing_a_mark(posts: Sequence[Post], own_words: Iterable[str]) -> Iterator[list[Post]]:
    marks = _repeated_by_suspects(posts)
    for text in (WELL_KNOWN, *own_words) if marks else ():
        marks.difference_update(marks_in(words_of(text)))
    bearers = defaultdict(list)
    for post in posts if marks else ():
        for mark in marks.intersection(marks_in(post.words)):
            bearers[mark].append(post)
    groups = sorted(bearers.items())
    named = (group for mark, group in groups if len(mark) < PHRASE and _promote(mark, group))
    # Every phrase of a copied text has the same bearers.
    copied = dict.fromkeys(tuple(group) for mark, group in groups if len(mark) == PHRASE)
    alike = (_alike(group) for group in copied if _suspicion(group) >= FOR_A_PHRASE)
    return filter(_come_together, chain(named, alike))


def _repeated_by_suspects(posts: Iterable[Post]) -> set[Mark]:
    first_writers: dict[Mark, str] = {}
    return {
        mark
        for post in posts
        if post.suspicion >= SUSPECT
        for mark in chain(post.names(), phrases_in(post.words))
        if first_writers.setdefault(mark, post.account) != post.account
    }


def _suspicion(group: Iterable[Post]) -> float:
    """Copies count once, so that repeating a text adds nothing against it."""
    return fmean({post.words: post.suspicion for post in group}.values())


def _promote(name: Mark, group: list[Post]) -> bool:
    is_telling = (is_contact(name) or len(name) > 1) and len({post.words for post in group}) > ACCOUNTS
    if _suspicion(group) < (FOR_A_FULL_NAME if is_telling else FOR_A_WORD):
        return False
    if not is_telling and median_low(post.suspicion for post in group) < SUSPECT:
        return False
    return fmean(name in post.names() for post in group) >= WRITTEN_AS_A_NAME


def _alike(group: Sequence[Post]) -> list[Post]:
    """Those that share half their words with the others, and not just a turn of phrase."""
    uses = Counter(word for post in group for word in set(post.words))
    usual = {word for word, count in uses.items() if count >= max(2, len(group) / 3)}
    return [post for post in group if 2 * len(usual.intersection(post.words)) >= len(set(post.words))]


def _come_together(group: list[Post]) -> bool:
    times = sorted({post.account: post.published_at for post in group}.values())
    return any(last - first <= WITHIN for first, last in zip(times, times[ACCOUNTS - 1 :], strict=False))


def _merged(groups: Iterable[set[Post]]) -> list[set[Post]]:
    """A group joins a campaign if they share half of the smaller. One comment in both links nothing."""
    campaigns: list[set[Post]] = []
    places: dict[Post, int] = {}
    for group in groups:
        new = {post for post in group if post not in places}
        overlaps = Counter(places[post] for post in group - new)
        place, shared = overlaps.most_common(1)[0] if overlaps else (0, 0)
        if shared < 2 or 2 * shared < min(len(group), len(campaigns[place])):
            if count_accounts(new) < ACCOUNTS:
                continue
            place = len(campaigns)
            campaigns.append(set())
        campaigns[place] |= new
        places |= dict.fromkeys(new, place)
    return campaigns
