"""A comment as the search for campaigns sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from replyguard_detector.verdict import SPAM_THRESHOLD
from replyguard_server.rules.ruling import SURE
from replyguard_server.words.cues import Cue, cues_in, only_warns
from replyguard_server.words.marks import Mark, names_in, words_of

# Suspicion is the root of the spam score, so that in an average many faint signs outweigh one loud one.
SPAM = SPAM_THRESHOLD**0.5
SUSPECT = 0.3


# Each search reads most of the comments that the one before it read.
@lru_cache(maxsize=5000)
def _read(text: str) -> tuple[tuple[str, ...], set[Cue]]:
    words = words_of(text)
    return words, cues_in(text, words)


@lru_cache(maxsize=1000)
def _names(text: str) -> set[Mark]:
    return names_in(text, _read(text)[0])


@dataclass(eq=False, slots=True)
class Post:
    id: int
    account: str
    thread_id: str
    is_top: bool
    published_at: datetime
    text: str
    spam_score: float
    # Kept by a person, or written by the channel or an author that it trusts.
    is_cleared: bool

    words: tuple[str, ...] = field(init=False)
    cues: set[Cue] = field(init=False)
    suspicion: float = field(init=False)
    offers: bool = field(init=False)
    warns: bool = field(init=False)

    def __post_init__(self) -> None:
        self.words, self.cues = _read(self.text)
        least = SPAM if Cue.DISGUISED_CONTACT in self.cues else 0
        self.suspicion = 0 if self.is_cleared else max(least, self.spam_score**0.5)
        self.offers = Cue.OFFER in self.cues and not self.is_cleared
        # Offers to win back what a scam took speak of scams too.
        speaks_of_scams = not self.cues.isdisjoint([Cue.WARNING, Cue.DISSUASION])
        self.warns = speaks_of_scams and (self.spam_score < SURE or only_warns(self.text))

    def names(self) -> set[Mark]:
        return _names(self.text)


def count_accounts(posts: Iterable[Post]) -> int:
    return len({post.account for post in posts})
