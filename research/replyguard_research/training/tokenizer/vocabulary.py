"""One vocabulary for all the networks, and how each pretrained encoder spells its tokens.

A comment is tokenised once. Inside an encoder's graph, a table then turns each token into the
pieces that this encoder was pretrained on.
"""

import json
import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import emoji
import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram, WordPiece

from replyguard_detector.paper.general_words import GENERAL_WORDS
from replyguard_research.datasets.own_sets import OWN_DATA
from replyguard_research.training.tokenizer.disguises import disguised_spellings
from replyguard_research.training.tokenizer.text_rules import (
    ARABIC,
    DEVANAGARI,
    LETTERS,
    LINK_STARTS,
    tokenizer_file,
)

MULTILINGUAL_PIECES = 50_000
WHOLE_WORDS = {"en": 6000}  # Frequent words that get a token of their own, by language.
WHOLE_WORDS_OTHERWISE = 900
COMMONEST_WORDS = 120  # In any language these name no subject.
MOST_PIECES = 4  # For one token.
UNKNOWN = "[UNK]"
SAME_AS = {
    "'": ["\u2018", "\u2019", "\u02bc", "`", "&#39;", "&#x27;", "&apos;"],
    '"': ["\u201c", "\u201d", "\u201e", "\u00ab", "\u00bb", "&quot;"],
    "&": ["&amp;"],
    "<": ["&lt;"],
    ">": ["&gt;"],
    ".": ["<br>", "<br/>", "<br />", "\u0964", "\u06d4", "\u3002"],
    ",": ["\u060c", "\u3001"],
    "?": ["\u061f"],
}
_WORD = re.compile(f"[{LETTERS}0-9]+|[{ARABIC}]+|[{DEVANAGARI}]+")
_IN_WORD = re.compile(f"[{LETTERS}{ARABIC}{DEVANAGARI}0-9@$*]")
_EMOJI_FILLER = re.compile(r"\b(?:face|with|of|the|skin|tone|button|medium|on|smiling(?=.*heart))\b|[\W_]")
_EMOJI_NAMES = {"😂": "laughing", "🤣": "laughing", "🔪": "knife", "🔫": "gun", "💩": "shit", "😭": "crying"}

Speller = Callable[[str], list[int]]


@dataclass(frozen=True)
class Spelling:
    """How one pretrained encoder reads the shared tokens."""

    rows: np.ndarray  # The ids, in the pretrained model, of the pieces kept: padding, start, end, others.
    pieces: np.ndarray  # For each token, its places in `rows`, padded with 0.

    def framed(self, ids: list[int]) -> list[int]:
        pieces = self.pieces[ids].ravel()
        return [1, *pieces[pieces > 0].tolist(), 2]


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[str]
    aliases: dict[str, int]
    spellings: dict[str, Spelling]  # By encoder.
    general_words: set[str]

    def file(self) -> str:
        ids = {token: place for place, token in enumerate(self.tokens)} | self.aliases
        return json.dumps(tokenizer_file(ids), ensure_ascii=False, separators=(",", ":"))

    def is_wording(self) -> np.ndarray:
        """For each token, whether it has a letter and so belongs to some language."""
        return np.array(list(map(_has_letter, self.tokens)))

    def names_subject(self) -> np.ndarray:
        return np.array([token not in self.general_words and _has_letter(token) for token in self.tokens])


def build_vocabulary(
    texts: Mapping[str, Iterable[str]], english: dict[str, Any], multilingual: dict[str, Any]
) -> Vocabulary:
    """`texts` by language, and the tokenizer files of a WordPiece and of a Unigram base model."""
    rules = Tokenizer.from_str(json.dumps(tokenizer_file({UNKNOWN: 0})))
    clean = rules.normalizer.normalize_str
    counts = {
        language: Counter(_WORD.findall(" ".join(map(clean, some)))) for language, some in texts.items()
    }
    english_ids: dict[str, int] = english["model"]["vocab"]
    kept = _useful_pieces(multilingual["model"]["vocab"], counts, clean)
    spell_english, spell_multilingual = _wordpiece_speller(english_ids), _unigram_speller(kept)

    letters = [
        letter for letter in map(chr, range(0x1000)) if _IN_WORD.match(letter) and clean(letter) == letter
    ]
    pieces = [
        *(piece for piece in english_ids if _is_readable(piece.removeprefix("##"), clean)),
        *(
            piece[1:] if piece[0] == "▁" else "##" + piece
            for piece in kept
            if _WORD.fullmatch(piece.lstrip("▁"))
        ),
        *letters,
        *("##" + letter for letter in letters),
    ]
    abusive = [clean(word) for word in (OWN_DATA / "abusive-words.txt").read_text("utf-8").split()]
    scripts = _unread_scripts()
    symbols = [symbol for symbol in emoji.EMOJI_DATA if _is_one_word(symbol, rules) and not symbol.isalpha()]
    words = _whole_words(counts, set(pieces), spell_english, spell_multilingual)
    tokens = list(
        dict.fromkeys([UNKNOWN, LINK_STARTS[0], *SAME_AS, *pieces, *abusive, *words, *symbols, *scripts])
    )

    ids = {token: place for place, token in enumerate(tokens)}
    aliases = {other: ids[token] for token, others in (SAME_AS | scripts).items() for other in others}
    aliases[LINK_STARTS[1]] = ids[LINK_STARTS[0]]
    for spelling, word in _safe_disguises(abusive, set(pieces), counts, rules).items():
        aliases[spelling] = ids[word]

    def spelling_of(speller: Speller, marks: list[int]) -> Spelling:
        return _tabulate([[] if token in scripts else _spell(token, speller) for token in tokens], marks)

    spellings = {
        "english": spelling_of(spell_english, [english_ids[mark] for mark in ("[PAD]", "[CLS]", "[SEP]")]),
        "multilingual": spelling_of(spell_multilingual, [1, 0, 2]),
    }
    commonest = (
        word
        for language in counts.keys() - {"en"}
        for word, _ in counts[language].most_common(COMMONEST_WORDS)
    )
    return Vocabulary(tokens, aliases, spellings, {*GENERAL_WORDS, *abusive, *commonest})


def _has_letter(token: str) -> bool:
    return token != UNKNOWN and any(map(str.isalpha, token))


def _is_readable(piece: str, clean: Callable[[str], str]) -> bool:
    is_symbol = len(piece) == 1 and not piece.isalpha()
    return clean(piece) == piece and (is_symbol or bool(_WORD.fullmatch(piece)))


def _is_one_word(text: str, rules: Tokenizer) -> bool:
    words = rules.pre_tokenizer.pre_tokenize_str(rules.normalizer.normalize_str(text))
    return [word for word, _ in words] == [text]


def _useful_pieces(
    pretrained: list[tuple[str, float]], counts: Mapping[str, Counter[str]], clean: Callable[[str], str]
) -> dict[str, tuple[int, float]]:
    """Each cleaned piece with the id and score of its likeliest original. Every language has an equal say."""
    pieces: dict[str, tuple[int, float]] = {}
    for place, (piece, score) in sorted(enumerate(pretrained), key=lambda entry: -entry[1][1]):
        text = clean(piece.lstrip("▁"))
        if (text and _is_readable(text, clean)) or piece == "▁":
            pieces.setdefault("▁" * piece.startswith("▁") + text, (place, score))
    model = _unigram(pieces)
    # Pieces that are common in the base model's own texts count too, and single letters always stay.
    use = {
        piece: 3 * math.exp(score) + (len(piece.lstrip("▁")) < 2 and piece.isascii())
        for piece, (_, score) in pieces.items()
    }
    for words in counts.values():
        total = words.total()
        for word, count in words.items():
            for token in model.tokenize("▁" + word):
                use[token.value] = use.get(token.value, 0) + count / total
    most_used = sorted(use, key=use.__getitem__, reverse=True)[:MULTILINGUAL_PIECES]
    return {piece: pieces[piece] for piece in most_used if piece in pieces}


def _unigram(pieces: Mapping[str, tuple[int, float]]) -> Unigram:
    return Unigram([("<unk>", -100.0), *((piece, score) for piece, (_, score) in pieces.items())], 0)


def _unigram_speller(pieces: Mapping[str, tuple[int, float]]) -> Speller:
    model = _unigram(pieces)

    def spell(token: str) -> list[int]:
        text = token.removeprefix("##")
        text = "▁" + text if text == token and _WORD.match(text) else text
        parts = [text] if text in pieces else [part.value for part in model.tokenize(text)]
        return [pieces[part][0] for part in parts if part in pieces]

    return spell


def _wordpiece_speller(ids: dict[str, int]) -> Speller:
    """Spells only what is in Latin letters: an English model knows nothing of the rest."""
    # A piece from inside a word is read behind a stand-in for the word's start.
    model = WordPiece(ids | {"\0": len(ids)}, unk_token=UNKNOWN)

    def spell(token: str) -> list[int]:
        text = token.replace("##", "\0").replace("\u0131", "i")
        if any(letter.isalpha() and letter > "\u024f" for letter in text):
            return []
        return [part.id for part in model.tokenize(text) if part.value not in ("\0", UNKNOWN)]

    return spell


def _spell(token: str, speller: Speller) -> list[int]:
    if token == UNKNOWN:
        return []
    if token in LINK_STARTS:
        return speller("link")
    if emoji.is_emoji(token):
        name = _EMOJI_NAMES.get(token) or _EMOJI_FILLER.sub(
            " ", emoji.demojize(token).lower().replace("_", " ")
        )
        return list(chain.from_iterable(map(speller, [":", *name.split()])))
    return speller(token)


def _tabulate(spelt: list[list[int]], marks: list[int]) -> Spelling:
    rows = list(dict.fromkeys(chain(marks, *spelt)))
    places = {row: place for place, row in enumerate(rows)}
    table = [([places[row] for row in pieces] + [0] * MOST_PIECES)[:MOST_PIECES] for pieces in spelt]
    return Spelling(np.array(rows), np.array(table, np.uint16))


def _whole_words(counts: Mapping[str, Counter[str]], pieces: set[str], *spellers: Speller) -> Iterable[str]:
    for language, words in counts.items():
        speller = spellers[language != "en"]
        new = (
            word for word, count in words.most_common() if count > 3 and word.isalpha() and word not in pieces
        )
        fitting = [word for word in new if len(speller(word)) <= MOST_PIECES]
        yield from fitting[: WHOLE_WORDS.get(language, WHOLE_WORDS_OTHERWISE)]


def _unread_scripts() -> dict[str, list[str]]:
    """The letters of each other script, under the first of them: the model needs only to tell the script."""
    scripts: dict[str, list[str]] = {}
    for letter in map(chr, chain(range(0x370, 0x1D00), range(0x3040, 0x3100), range(0x4E00, 0xA000))):
        is_plain = unicodedata.normalize("NFKD", letter).lower() == letter
        if letter.isalpha() and is_plain and not _IN_WORD.match(letter):
            scripts.setdefault(unicodedata.name(letter).split()[0], []).append(letter)
    return {letters[0]: letters for letters in scripts.values()}


def _safe_disguises(
    words: list[str], pieces: set[str], counts: Mapping[str, Counter[str]], rules: Tokenizer
) -> dict[str, str]:
    """Leaves out a spelling that is a real word, or begins one: "rappe" is no disguise in "rappeler"."""
    real = sorted({*pieces, *(word for some in counts.values() for word, count in some.items() if count > 1)})
    found: dict[str, str] = {}
    for word in words:
        for spelling in disguised_spellings(word):
            place = bisect_right(real, spelling)
            following = real[place : place + 3]
            begins_another = any(
                other.startswith(spelling) and len(other) > len(spelling) + 1 for other in following
            )
            is_real = spelling in pieces or spelling in words or (spelling.isalpha() and begins_another)
            if not is_real and sum(map(str.isalpha, spelling)) > 0 and _is_one_word(spelling, rules):
                found.setdefault(spelling, word)
    return found
