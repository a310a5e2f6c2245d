"""What each network learns from, and what is kept back to tune on."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from replyguard_detector.text.tokens import WINDOW, Tokens
from replyguard_research.datasets.caaldyc import read_dataset
from replyguard_research.datasets.corpora import fingerprint, read_youtube, reserved_fingerprints
from replyguard_research.datasets.own_sets import own_examples, read_own
from replyguard_research.datasets.public_sets import detokenise
from replyguard_research.training.augmentation import add_noise, fill_templates, surround_with_clean
from replyguard_research.training.selection import choose, public_examples, with_ids

# CAALDYC's folds 0 and 1 are test data.
TRAINING_FOLDS, VALIDATION_FOLDS = range(2, 8), range(8, 10)
# Unlabelled comments on which the screener learns to agree with the encoder.
DISTILLED = {"yt_news_threads": 30000, "yt_hope_edi": 8000, "yt_popular": 8000, "yt_creators": 8000}
DISTILLED |= {"yt_celebrity_threads": 4000, "yt_lectures_sight": 2000}
# Unlabelled comments from which the encoder picks those for the teacher to label.
POOL = {"yt_news_threads": 48000, "yt_celebrity_threads": 24000, "yt_hope_edi": 21000, "yt_popular": 40000}
POOL |= {"yt_creators": 50000, "yt_threads_9genres": 9000, "yt_lectures_sight": 6000}


@dataclass
class TrainingData:
    """`share` shrinks every set, for a quick trial. Each table has `ids` and the output columns."""

    data: Path
    tokens: Tokens
    share: float
    public: pd.DataFrame
    own: pd.DataFrame

    def general(self) -> pd.DataFrame:
        """The encoder's first epoch: the public sets, without CAALDYC."""
        return choose(self.public, self.share, seed=0)

    def in_domain(self, epoch: int) -> pd.DataFrame:
        """Each later epoch: our own labels and cases, with some public examples against forgetting."""
        own, seed = self.own[~self.own.validation], 10 * epoch
        written, real = own[own.source == "written"], own[own.source != "written"]
        paper, public = real[real.source == "caaldyc"], self._public(validation=False)
        # Real sets hold few threats and little sexual harassment, so those come round most often.
        severe = own[(own.threat == 1) | (own.sexual == 1)]
        tidy = [written, written, severe, fill_templates(45, seed)]
        varied = [add_noise(examples, seed + place) for place, examples in enumerate(tidy)]
        parts = [
            real,
            paper,
            paper,
            *map(self._ready, [written, *varied, surround_with_clean(own, 2400, seed)]),
        ]
        emoji = public[public.source == "hatemoji_build"].sample(frac=0.6 * self.share, random_state=seed)
        return pd.concat([*parts, emoji, choose(public, 0.25 * self.share, seed)], ignore_index=True)

    def for_teacher(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Two epochs. The teacher is slow and learns quickly, so it gets fewer examples and no repeats."""
        own, public = self.own[~self.own.validation], self._public(validation=False)
        written, real = own[own.source == "written"], own[own.source != "written"]
        varied = [
            add_noise(written, 40),
            add_noise(fill_templates(15, 40), 41),
            surround_with_clean(own, 1000, 40),
        ]
        chosen = choose(public, 0.8 * self.share, seed=40)
        replayed = chosen.sample(frac=0.25, random_state=40)
        return chosen.drop(replayed.index), pd.concat([real, *map(self._ready, varied), replayed])

    def pool(self) -> pd.DataFrame:
        return self._ready(self._unlabelled(POOL))

    def to_relabel(self) -> pd.DataFrame:
        """Labelled examples for the teacher's second opinion, which evens out noise and rival definitions."""
        real = self.own[~self.own.validation & (self.own.source != "written")]
        return pd.concat([real, choose(self._public(validation=False), 0.55 * self.share, seed=50)])

    def distilled(self) -> pd.DataFrame:
        """Texts for the encoder to label for the screener. Some have labels of their own too."""
        own = self.own[~self.own.validation]
        varied = [
            self._unlabelled(DISTILLED),
            add_noise(fill_templates(100, 1), 3),
            surround_with_clean(own, 5000, 1),
        ]
        public = choose(self._public(validation=False), 0.6 * self.share, seed=2)
        return pd.concat([own, public, *map(self._ready, varied)], ignore_index=True)

    def validation(self) -> pd.DataFrame:
        public = self._public(validation=True)
        positives = public[public.abusive >= 0.5].sample(frac=self.share, random_state=0)
        return pd.concat(
            [self.own[self.own.validation], positives.assign(source="public")], ignore_index=True
        )

    def _public(self, *, validation: bool) -> pd.DataFrame:
        """Only the encoder's first epoch sees the public validation rows, which tune only the gates."""
        return self.public[(self.public.index % 25 == 0) == validation]

    def _unlabelled(self, counts: dict[str, int]) -> pd.DataFrame:
        comments = pd.concat(
            read_youtube(self.data, name, held_out=False).sample(frac=1, random_state=0).head(count)[["text"]]
            for name, count in counts.items()
        )
        comments = comments[~comments.text.isin(self.own.text)]
        prints = comments.text.map(fingerprint)
        return comments[~prints.duplicated() & ~prints.isin(reserved_fingerprints(self.data))]

    def _ready(self, examples: pd.DataFrame) -> pd.DataFrame:
        return _tokenised(examples, self.tokens, self.share)


def load_training_data(data: Path, tokens: Tokens, share: float) -> TrainingData:
    return TrainingData(
        data, tokens, share, public_examples(data, tokens), in_domain_examples(data, tokens, share)
    )


def in_domain_examples(data: Path, tokens: Tokens, share: float) -> pd.DataFrame:
    own = own_examples(data)
    tested = reserved_fingerprints(data) | set(read_own("heldout/severe.tsv").text.map(fingerprint))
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
