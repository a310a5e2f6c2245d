"""A count of likes, as a spreadsheet writes it or as YouTube shows it."""

import re

GROUPED = re.compile(r"([1-9]\d{0,2}(?:[,.'\s]\d{3})+)(?:[.,]00?)?")
NUMBER = re.compile(r"(\d+(?:[.,]\d+)?(?:e\+?\d\d?)?)\s?([km]?)")
FACTORS = {"": 1, "k": 1_000, "m": 1_000_000}
# The most that PostgreSQL's column holds.
MAX_LIKES = 2**31 - 1


def read_likes(written: str | None) -> int | None:
    """None where it is no count."""
    text = (written or "0").lower().removesuffix("likes").removesuffix("like").strip()
    if grouped := GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", grouped[1])
    if not (match := NUMBER.fullmatch(text)):
        return None
    count = round(float(match[1].replace(",", ".")) * FACTORS[match[2]], 3)
    return int(count) if count.is_integer() and count <= MAX_LIKES else None
