"""What each network learns from, and what is kept back to tune on."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from replyguard_detector.paper.dataset import read_dataset
from replyguard_detector.text.tokens import WINDOW, Tokens
from replyguard_detector.training.corpora import fingerprint, read_youtube, reserved_fingerprints
from replyguard_detector.training.own_sets import own_examples, read_own
from replyguard_detector.training.public_sets import detokenise
from replyguard_detector.training.selection import choose, public_examples, with_ids
from replyguard_detector.training.variations import bury, fill_templates, roughen

# CAALDYC's folds 0 and 1 are test data.
TRAINING_FOLDS, VALIDATION_FOLDS = range(2, 8), range(8, 10)
# Unlabelled comments on which the screener learns to agree with the encoder.
DISTILLED = {"yt_news_threads": 30000, "yt_hope_edi": 8000, "yt_popular": 8000, "yt_creators": 8000}
DISTILLED |= {"yt_celebrity_threads": 4000, "yt_lectures_sight": 2000}


@dataclass
class Lessons:
    """`share` shrinks every lesson, for a quick trial. Each table has `ids` and the output columns."""

    data: Path
    tokens: Tokens
    share: float
    public: pd.DataFrame
    own: pd.DataFrame

    def general(self) -> pd.DataFrame:
        """The encoder's first pass: the public sets, without CAALDYC."""
        return choose(self.public, self.share, seed=0)

    def particular(self, lap: int) -> pd.DataFrame:
        """Each later pass: our definition of abuse on YouTube, with enough of the first not to forget it."""
        own, seed = self.own[~self.own.validation], 10 * lap
        written, real = own[own.source == "written"], own[own.source != "written"]
        paper, public = real[real.source == "caaldyc"], self._public(validation=False)
        # Real sets hold few threats and little sexual harassment, so those come round most often.
        gravest = own[(own.threat == 1) | (own.sexual == 1)]
        tidy = [written, written, gravest, fill_templates(45, seed)]
        varied = [roughen(examples, seed + place) for place, examples in enumerate(tidy)]
        parts = [real, paper, paper, *map(self._ready, [written, *varied, bury(own, 2400, seed)])]
        emoji = public[public.source == "hatemoji_build"].sample(frac=0.6 * self.share, random_state=seed)
        return pd.concat([*parts, emoji, choose(public, 0.25 * self.share, seed)], ignore_index=True)

    def distilled(self) -> pd.DataFrame:
        """Texts for the encoder to label for the screener. Some have labels of their own too."""
        own = self.own[~self.own.validation]
        comments = pd.concat(
            read_youtube(self.data, name, held_out=False).sample(frac=1, random_state=0).head(count)[["text"]]
            for name, count in DISTILLED.items()
        )
        comments = comments[~comments.text.isin(self.own.text)]
        varied = [comments, roughen(fill_templates(100, 1), 3), bury(own, 5000, 1)]
        public = choose(self._public(validation=False), 0.6 * self.share, seed=2)
        return pd.concat([own, public, *map(self._ready, varied)], ignore_index=True)

    def validation(self) -> pd.DataFrame:
        public = self._public(validation=True)
        positives = public[public.abusive >= 0.5].sample(frac=self.share, random_state=0)
        return pd.concat(
            [self.own[self.own.validation], positives.assign(source="public")], ignore_index=True
        )

    def _public(self, *, validation: bool) -> pd.DataFrame:
        """Only the encoder's first pass sees the public validation rows, which tune only the gates."""
        return self.public[(self.public.index % 25 == 0) == validation]

    def _ready(self, examples: pd.DataFrame) -> pd.DataFrame:
        return _tokenised(examples, self.tokens, self.share)


def gather_lessons(data: Path, tokens: Tokens, share: float) -> Lessons:
    return Lessons(
        data, tokens, share, public_examples(data, tokens), in_domain_examples(data, tokens, share)
    )


def in_domain_examples(data: Path, tokens: Tokens, share: float) -> pd.DataFrame:
    own = own_examples(data)
    tested = reserved_fingerprints(data) | set(read_own("heldout/grave.tsv").text.map(fingerprint))
    own = own[~own.text.map(fingerprint).isin(tested)]

    dataset = read_dataset(data / "caaldyc")
    paper = pd.DataFrame(
        {"text": dataset.comments, "abusive": dataset.labels["abuse"], "fold": dataset.folds}
    )
    prints = paper.text.map(fingerprint)
    usable = paper.fold.isin([*TRAINING_FOLDS, *VALIDATION_FOLDS])
    paper = paper[usable & ~prints.isin(prints[~usable])]
    paper = paper.assign(text=paper.text.map(detokenise), validation=paper.fold.isin(VALIDATION_FOLDS))
    return _tokenised(pd.concat([own, paper.assign(source="caaldyc")]), tokens, share)


def _tokenised(examples: pd.DataFrame, tokens: Tokens, share: float) -> pd.DataFrame:
    examples = with_ids(examples.sample(frac=share, random_state=0).reset_index(drop=True), tokens)
    # Only the first window is trained on, and a label for much more text may not be true of it.
    return examples[examples.ids.map(len).between(1, WINDOW * 1.2)]
