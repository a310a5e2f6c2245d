"""Works out which comments are the context of which."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import islice

from replyguard_detector.verdict import Comment

# More would hardly move a top comment's score, and each new reply would cost as much as its whole thread.
CONTEXT_REPLIES = 100

# YouTube puts invisible characters, and sometimes a second @, before a mention.
_MENTION = re.compile(r"[\s\u200b-\u200f\ufeff]*[@+]+(\S.{0,60})")
_WORD_END = re.compile(r"(?<=\w)(?![\w-]|\.\w)")


def find_contexts(comments: Sequence[Comment]) -> list[tuple[list[int], bool]]:
    """For each comment, the positions of its context and whether it is a reply.

    A reply's context is the comment that it answers; a top comment's is its first replies.
    """
    parents = _find_parents(comments)
    threads: dict[int | str, list[int]] = defaultdict(list)
    for position, top in enumerate(_find_tops(parents)):
        # Replies whose top comment is absent still form a thread, and may answer each other.
        threads[comments[top].parent_id or top].append(position)

    contexts: list[tuple[list[int], bool]] = [([], False)] * len(comments)
    for members in threads.values():
        # Each author's latest comment so far; their first, if the reply is listed before them all.
        by_author = {_name(comments[position].author): position for position in reversed(members)}
        for position in members:
            comment = comments[position]
            if comment.parent_id:
                answered = _mentioned(comment.text, by_author)
                if answered is None or answered == position:
                    answered = parents[position]
                contexts[position] = ([] if answered is None else [answered], True)
            else:
                replies = (other for other in members if other != position)
                contexts[position] = (list(islice(replies, CONTEXT_REPLIES)), False)
            by_author[_name(comment.author)] = position
    return contexts


def find_affected(comments: Sequence[Comment], changed: Set[int]) -> tuple[set[int], list[int]]:
    """The positions whose verdicts depend on the changed ones, and those that must be scored to get them.

    For threads whose replies all have the top comment as their parent.
    """
    contexts = [context for context, _ in find_contexts(comments)]
    affected = {*changed, *(at for at, context in enumerate(contexts) if not changed.isdisjoint(context))}
    return affected, sorted(affected.union(*(contexts[at] for at in affected)))


def _find_parents(comments: Sequence[Comment]) -> list[int | None]:
    """Where ids repeat, a reply belongs to the nearest such comment above it."""
    positions = {comment.id: position for position, comment in reversed(list(enumerate(comments)))}
    parents: list[int | None] = []
    for position, comment in enumerate(comments):
        parent = positions.get(comment.parent_id) if comment.parent_id else None
        parents.append(None if parent == position else parent)
        positions[comment.id] = position
    return parents


def _find_tops(parents: list[int | None]) -> list[int]:
    tops: dict[int, int] = {}
    for start in range(len(parents)):
        path, position = set(), start
        while position not in tops and position not in path:
            path.add(position)
            parent = parents[position]
            position = position if parent is None else parent
        tops |= dict.fromkeys(path, tops.get(position, position))
    return [tops[position] for position in range(len(parents))]


def _name(author: str | None) -> str:
    return (author or "").strip().lstrip("@").casefold()


def _mentioned(text: str, by_author: dict[str, int]) -> int | None:
    """Older mentions are display names with spaces, so the longest name that fits wins."""
    if not (mention := _MENTION.match(text)):
        return None
    opening = mention[1].casefold()
    names = [opening[: end.start()] for end in _WORD_END.finditer(opening)]
    return next((by_author[name] for name in reversed(names) if name in by_author), None)
