"""Turns evidence on tokens into spans on the characters that were typed."""

import re

from replyguard_detector.text.normaliser import Span
from replyguard_detector.text.tokens import Tokens


def find_spans(text: str, strengths: dict[int, float], tokens: Tokens) -> list[Span]:
    """Mark the words with a token of positive strength, or else the strongest word."""
    plain, origins = tokens.normalise.trace(text)
    encoding = tokens.tokenizer.encode(plain, add_special_tokens=False)
    words: dict[int, Span] = {}
    word_ids = encoding.word_ids
    for word, (start, end) in zip(word_ids, encoding.offsets, strict=True):
        words[word] = (words.get(word, (start, end))[0], end)
    by_word = [(strength, words[word_ids[token]]) for token, strength in strengths.items()]
    by_word = [
        (strength, (start, end)) for strength, (start, end) in by_word if plain[start].isalnum()
    ] or by_word
    marked = {span for strength, span in by_word if strength > 0} or {max(by_word)[1]}

    spans: list[Span] = []
    for start, end in sorted((origins[start][0], origins[end - 1][1]) for start, end in marked):
        if spans and re.fullmatch(r" ?", text[spans[-1][1] : start]):
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans
