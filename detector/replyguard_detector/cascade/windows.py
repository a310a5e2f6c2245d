"""Cuts a long comment into pieces that the networks can read, so that all of it is read."""

from collections.abc import Collection

from replyguard_detector.text.tokens import WINDOW

# Enough to keep an insult whole in one of the two windows when a cut falls inside a sentence.
_OVERLAP = 12


def cut_windows(ids: list[int], sentence_ends: Collection[int]) -> list[slice]:
    windows, start = [], 0
    while (left := len(ids) - start) > WINDOW:
        # Near the end, halve what is left: a last window of a few words would be read out of context.
        limit = start + min(WINDOW, left // 2 + _OVERLAP + 8)
        ends = range(limit, start + WINDOW // 3, -1)
        end = next((end for end in ends if ids[end - 1] in sentence_ends), None)
        windows.append(slice(start, end or limit))
        start = end or limit - _OVERLAP
    return [*windows, slice(start, len(ids))]
