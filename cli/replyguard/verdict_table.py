"""Verdicts for reading at a terminal."""

import re
import shutil
from collections.abc import Iterable, Iterator

from replyguard_detector.verdict import Verdict

NARROW = "{verdict:<13} {score:>5}  {topic:<9} {kinds:<24} {comment}"
WIDE = NARROW.replace("{comment}", "{target:<12} {language:<9} {comment}")


def as_table(scored: Iterable[tuple[str, Verdict]]) -> Iterator[bytes]:
    columns = shutil.get_terminal_size((160, 0)).columns
    layout = WIDE if columns >= 120 else NARROW
    heading = layout.format_map({name: name for name in re.findall(r"{(\w+)", layout)})
    width = max(columns - heading.index("comment") - 1, 30)
    yield f"{heading}\n".encode()
    for text, verdict in scored:
        # A comment's control characters must not reach the terminal.
        shown = "".join(letter if letter.isprintable() else " " for letter in text[:width])
        line = layout.format(
            verdict=_label(verdict),
            score="" if verdict.score is None else f"{verdict.score:.2f}",
            topic=verdict.topic,
            kinds=verdict.unchecked or ", ".join(verdict.kinds),
            target=verdict.target or "",
            language=verdict.language or "",
            comment=shown + "…" * (len(text) > width),
        )
        yield f"{line}\n".encode()


def _label(verdict: Verdict) -> str:
    if verdict.unchecked:
        return "unchecked"
    abuse = "abusive" if verdict.abusive else "review" if verdict.review else None
    return ", ".join(filter(None, [abuse, "spam" if verdict.spam else None])) or "clean"
