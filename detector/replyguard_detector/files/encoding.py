"""The encoding of a text file, as chardet sees it."""

import io
import re
from functools import partial
from typing import IO

import chardet
import regex

from replyguard_detector.files.reading import OptionNeededError, Reading

BLOCK_BYTES = 200_000
SAMPLE_WORDS = 2_000
# Any byte but ASCII and the quotes, dashes, dots, space and euro that Windows code pages share.
TELLING_BYTE = re.compile(rb"[^\0-\x80\x85\x91-\x94\x96\x97\xa0]")
UNDECODED = re.compile("[\x80-\x9f\ufffd]")
MIXED_SCRIPTS = regex.compile(r"[a-z][\p{L}--\p{Latin}]", regex.V1)


def find_encoding(file: IO[bytes], reading: Reading) -> str:
    if reading.encoding:
        return _checked(reading.encoding)
    words = _words_beyond_ascii(file)
    telling = [word for word in words if TELLING_BYTE.search(word) or b"\0" in word]
    guesses = chardet.detect_all(
        # Where it fills the sample, chardet takes an English apostrophe for a letter of some other code page.
        b" ".join(words if 2 * len(telling) > len(words) else telling),
        ignore_threshold=True,
        prefer_superset=True,
        compat_names=False,
        empty_input_encoding="cp1252",
    )
    spellings: dict[str, chardet.DetectionDict] = {}
    for guess in guesses:
        if guess["encoding"] and not UNDECODED.search(
            text := b" ".join(words).decode(guess["encoding"], "replace")
        ):
            spellings.setdefault(text, guess)
    if not spellings:
        return guesses[0]["encoding"] or "utf-8"

    (text, best), *others = spellings.items()
    # The fewer the words, the further ahead the best guess must be. Mac code pages are too rare to count.
    close = best["confidence"] * (1 - max(0.5 / max(len(telling), 1), 0.05))
    rivals = [
        str(guess["encoding"])
        for other, guess in others
        if guess["confidence"] >= close
        and guess["language"] != best["language"]
        and not (MIXED_SCRIPTS.search(other) or str(guess["encoding"]).startswith("mac-"))
    ]
    encoding = str(best["encoding"])
    if rivals:
        raise _unclear([encoding, *rivals, *(str(guess["encoding"]) for _, guess in others)], words)
    if telling and not (encoding.startswith("utf") or text.isascii()):
        reading.note(f"The file was read as {encoding}, with words such as {text[:40]!r}.", "encoding")
    return encoding


def _unclear(encodings: list[str], words: list[bytes]) -> OptionNeededError:
    """Show a word that the two likeliest encodings spell differently."""
    word = max(words, key=lambda word: len({word.decode(name, "replace") for name in encodings[:2]}))
    choices: dict[str, str] = {}
    for name in encodings:
        if len(choices) < 5 and (spelling := word.decode(name, "replace")[:30]) not in choices.values():
            choices[name] = spelling
    listed = " or ".join(f"{spelling!r} ({name})" for name, spelling in choices.items())
    return OptionNeededError("The file's encoding is unclear.", "encoding", choices, f"A word is {listed}.")


def _checked(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding).read()
    except (LookupError, ValueError):
        cause = f"No encoding is called {encoding[:40]!r}. Usual ones are utf-8, cp1252 and cp1250."
        raise OptionNeededError(cause, "encoding") from None
    return encoding


def _words_beyond_ascii(file: IO[bytes]) -> list[bytes]:
    """Left among English words, a few such words would count for nothing."""
    words: dict[bytes, None] = {}
    for block in iter(partial(file.read, BLOCK_BYTES), b""):
        if b"\0" in block and file.tell() == len(block):
            return [block]  # UTF-16 cannot be cut at single bytes.
        block += file.readline(BLOCK_BYTES)
        if not block.isascii():
            words |= dict.fromkeys(word for word in re.split(rb'[\s,;"]+', block) if not word.isascii())
        if len(words) >= SAMPLE_WORDS:
            break
    return list(words)[:SAMPLE_WORDS]
