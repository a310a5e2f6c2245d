"""Verdicts for reading at a terminal."""

import shutil
from collections.abc import Iterable, Iterator

from replyguard_detector.verdict import Verdict

LINE = "{:<13} {:>5}  {:<9} {:<24} {}"


def as_table(scored: Iterable[tuple[str, Verdict]]) -> Iterator[bytes]:
    heading = LINE.format("verdict", "score", "topic", "kinds", "comment")
    width = max(shutil.get_terminal_size((160, 0)).columns - heading.index("comment") - 1, 30)
    yield f"{heading}\n".encode()
    for text, verdict in scored:
        # A comment's control characters must not reach the terminal.
        shown = "".join(letter if letter.isprintable() else " " for letter in text[:width])
        score = "" if verdict.score is None else f"{verdict.score:.2f}"
        kinds = verdict.unchecked or ", ".join(verdict.kinds)
        line = LINE.format(_label(verdict), score, verdict.topic, kinds, shown + "…" * (len(text) > width))
        yield f"{line}\n".encode()


def _label(verdict: Verdict) -> str:
    if verdict.unchecked:
        return "unchecked"
    abuse = "abusive" if verdict.abusive else "review" if verdict.review else None
    return ", ".join(filter(None, [abuse, "spam" if verdict.spam else None])) or "clean"
