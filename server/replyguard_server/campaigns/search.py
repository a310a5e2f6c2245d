"""Finds campaigns among a few thousand comments.

Sharing words is not enough, since fans share memes and lyrics. The comments that share them must, on
average, read like advertising.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain
from statistics import fmean, median_low

from replyguard_server.campaigns.posts import SPAM, SUSPECT, Post, count_accounts
from replyguard_server.campaigns.staging import staged_part
from replyguard_server.words.cues import MESSENGERS
from replyguard_server.words.marks import PHRASE, Mark, is_contact, marks_in, phrases_in, words_of

ACCOUNTS = 3
WITHIN = timedelta(days=7)
# The average suspicion that is needed: for a phrase, and for a full name or a contact.
FOR_A_PHRASE = 0.55
FOR_FEW_TEXTS = 0.45
FOR_MANY_TEXTS = 0.25
# Or this share of the texts with a contact is plain spam.
SPAM_WITH_A_CONTACT = 1 / 8
# Talk of a book or a broker adds suspicion, except where everybody talks of them.
BY_AN_OFFER = 0.4
USUAL_OFFERS = 0.04
FEW_OFFERS = 10
# Bots give capitals to "Trading" too, but most people do not.
WRITTEN_AS_A_NAME = 0.6
# Unrelated spam names these, and so does everybody else.
WELL_KNOWN = (
    f"{MESSENGERS} youtube google twitter tiktok discord amazon paypal bitcoin ethereum binance coinbase"
)


def find_campaigns(posts: Sequence[Post], own_words: Sequence[str]) -> list[set[Post]]:
    """Posts come in order of time. `own_words` are the channel's, which fans repeat with good reason."""
    posts = [post for post in posts if not post.warns]
    threads = defaultdict(list)
    for post in posts:
        threads[post.thread_id].append(post)

    def is_local(name: Mark) -> bool:
        bearers = (post for post in posts if name[0] in post.words and name in marks_in(post.words))
        return len({post.thread_id for post in bearers}) == 1 and bool(_not_ordinary({name}, own_words))

    staged = (staged_part(thread, is_local) for thread in threads.values() if len(thread) >= ACCOUNTS)
    groups = chain(staged, sorted(_sharing_a_mark(posts, own_words), key=len, reverse=True))
    return _merged({post for post in group if not post.is_cleared} for group in groups if group)


def _sharing_a_mark(posts: Sequence[Post], own_words: Sequence[str]) -> Iterator[list[Post]]:
    offers_are_usual = sum(post.offers for post in posts) > max(FEW_OFFERS, USUAL_OFFERS * len(posts))
    by_an_offer = 0 if offers_are_usual else BY_AN_OFFER
    suspicions = {post: max(post.suspicion, by_an_offer * post.offers) for post in posts}
    marks = _repeated(post for post in posts if suspicions[post] >= SUSPECT)
    marks.update(
        name for post in posts if post.suspicion >= SPAM for name in post.names() if is_contact(name)
    )
    marks = _not_ordinary(marks, own_words)
    found = []
    for mark, group in _bearers(marks, posts):
        # Copies count once, so that repeating a text adds nothing against it.
        by_text = list({post.words: suspicions[post] for post in group}.values())
        if len(mark) < PHRASE:
            found.append(_promoting(mark, group, by_text))
        elif fmean(by_text) >= FOR_A_PHRASE and max(by_text) >= SPAM:
            found.append(_alike(group))
    return filter(_come_together, found)


def _not_ordinary(marks: set[Mark], own_words: Sequence[str]) -> set[Mark]:
    return marks and marks.difference(*(marks_in(words_of(text)) for text in (WELL_KNOWN, *own_words)))


def _repeated(suspects: Iterable[Post]) -> set[Mark]:
    first_writers: dict[Mark, str] = {}
    return {
        mark
        for post in suspects
        for mark in chain(post.names(), phrases_in(post.words))
        if first_writers.setdefault(mark, post.account) != post.account
    }


def _bearers(marks: set[Mark], posts: Iterable[Post]) -> list[tuple[Mark, tuple[Post, ...]]]:
    """Of the many phrases that the same comments share, one is given."""
    bearers, longest_words = defaultdict(list), {max(mark, key=len) for mark in marks}
    for post in posts:
        if not longest_words.isdisjoint(post.words):
            for mark in marks.intersection(marks_in(post.words)):
                bearers[mark].append(post)
    groups = [(mark, tuple(group)) for mark, group in sorted(bearers.items())]
    return list({(len(mark) == PHRASE or mark, group): (mark, group) for mark, group in groups}.values())


def _promoting(name: Mark, group: Sequence[Post], suspicions: list[float]) -> list[Post]:
    is_one_word = len(name) == 1 and not is_contact(name)
    if is_one_word:
        is_suspect = median_low(suspicions) >= SUSPECT and sum(one >= SPAM for one in suspicions) > 1
    else:
        is_suspect = fmean(suspicions) >= (FOR_MANY_TEXTS if len(suspicions) > ACCOUNTS else FOR_FEW_TEXTS)
    if is_contact(name) and fmean(one >= SPAM for one in suspicions) >= SPAM_WITH_A_CONTACT:
        is_suspect = True
    naming = [post for post in group if is_suspect and name in post.names()]
    if len(naming) < WRITTEN_AS_A_NAME * len(group):
        return []
    # A word of a title, such as "Wealth", is an ordinary word too.
    return naming if is_one_word else list(group)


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
