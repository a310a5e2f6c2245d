"""The spellings behind which people hide a word. The vocabulary gives them the id of the plain word."""

from collections.abc import Iterator
from itertools import islice, product

LEET = {
    "a": "4@",
    "b": "8",
    "e": "3",
    "g": "96",
    "i": "1l",
    "l": "1",
    "o": "0",
    "s": "5$",
    "t": "7",
    "u": "v",
}


def disguised_spellings(word: str) -> Iterator[str]:
    yield from (word[:place] + word[place] + word[place:] for place in range(1, len(word)))
    if len(word) > 4:
        yield word[::-1]
    if not word.isascii():
        yield from (f"{word[:place]}*{word[place + 1 :]}" for place in range(1, len(word) - 1))
        return
    for place, letter in enumerate(word):
        yield from (word[:place] + sign + word[place + 1 :] for sign in LEET.get(letter, ""))
    letters = sorted(set(word) & set("aeios"))
    for signs in islice(product(*(letter + LEET[letter] for letter in letters)), 48):
        yield word.translate(dict(zip(map(ord, letters), signs, strict=True)))
    if len(word) > 3:
        # The text rules have cut every longer run of asterisks to two.
        for start in range(1, min(len(word) - 1, 5)):
            for end in range(start + 1, min(len(word), start + 4)):
                yield word[:start] + "*" * min(end - start, 2) + word[end:]
        yield word[0] + "".join("*" if letter in "aeiou" else letter for letter in word[1:-1]) + word[-1]
        yield word[0] + "**"
