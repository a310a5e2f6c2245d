"""What each encoder is trained on in each pass."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from replyguard_research.datasets.caaldyc import read_dataset
from replyguard_research.datasets.columns import KINDS, READ_LANGUAGES
from replyguard_research.datasets.corpora import fingerprint
from replyguard_research.datasets.own_sets import read_own, with_targets, with_texts, written_cases
from replyguard_research.datasets.public_sets import ENGLISH_QUOTAS, MULTILINGUAL_QUOTAS, detokenise
from replyguard_research.training.augmentation import (
    add_noise,
    change_digits,
    disguise,
    embed,
    fill_templates,
    frame,
    surround,
)
from replyguard_research.training.preparation import Prepared
from replyguard_research.training.selection import choose

CAALDYC_FOLDS = range(2, 10)  # Folds 0 and 1 are test data.
# A reply that is abusive only beside its parent is borderline on its own, so that the thread can tip it.
BORDERLINE = 0.4


@dataclass
class TrainingData:
    """`share` shrinks every table, for a quick trial. Each has `ids` and the output columns."""

    data: Path
    prepared: Prepared
    share: float

    def public(self) -> pd.DataFrame:
        return self.prepared.public.query("split == 'training'")

    def labelled(self, split: str = "training") -> pd.DataFrame:
        """Real comments with our labels. Where a comment has two, the fuller one counts."""
        labels = read_own("round*/labels*.tsv").drop_duplicates("key", keep="last").drop(columns="source")
        labels["language"] = labels.language.replace("", "en")
        rows = self.prepared.public[["key", "source", "split", "text", "parent_text", "ids"]]
        return with_targets(labels.merge(rows[rows.split == split], on="key"))

    @cached_property
    def unlabelled(self) -> pd.DataFrame:
        """The rows that have only their set's label, if any."""
        rows = self.public()
        return rows[~rows.key.isin(self.labelled().key)]

    def written(self, split: str = "training") -> pd.DataFrame:
        cases = written_cases()
        tested = read_own("*/severe.tsv").text.map(fingerprint)
        return cases[(cases.split == split) & ~cases.text.map(fingerprint).isin(tested)]

    def validation(self) -> pd.DataFrame:
        labelled = self.labelled("validation")
        traffic = with_targets(with_texts(read_own("validation/traffic.tsv"), self.data)).assign(
            picked="random"
        )
        spam = (
            self.prepared.public.query("split == 'validation'")
            .dropna(subset="spam")
            .assign(**dict.fromkeys(["abusive", *KINDS], np.nan))
        )
        spam = spam[~spam.key.isin(labelled.key)].groupby(["source", "spam"]).head(400)
        rows = pd.concat([labelled, traffic, spam, self.written("validation")], ignore_index=True)
        rows = self.prepared.with_ids(
            rows[rows.language.isin(READ_LANGUAGES)].sample(frac=self.share, random_state=0)
        )
        written = rows[rows.source == "written"].sample(frac=0.5, random_state=0)
        padded = surround(written, self._calm, 0).assign(language=written.language)
        varied = pd.concat([padded, embed(written[::3], self._ordinary, 0), frame(written[1::6], 0)])
        return pd.concat([rows, self.prepared.with_ids(varied.reset_index(drop=True))], ignore_index=True)

    def public_pass(self, encoder: str) -> pd.DataFrame:
        """For an encoder whose base model knows nothing of abuse."""
        quotas = (
            [(ENGLISH_QUOTAS, 5)] if encoder == "english" else [(MULTILINGUAL_QUOTAS, 3), (ENGLISH_QUOTAS, 1)]
        )
        return pd.concat(choose(self.public(), quota, times * self.share, 0) for quota, times in quotas)

    def own_pass(self, encoder: str, seed: int) -> pd.DataFrame:
        """Our definition of abuse, with enough of the public sets that they are not forgotten."""
        labelled, written = self.labelled(), self.written()
        labelled.loc[(labelled.in_thread == 1) & (labelled.abusive < BORDERLINE), "abusive"] = BORDERLINE
        own = pd.concat([labelled, add_noise(written, seed)], ignore_index=True)
        own = own[own.language.isin(READ_LANGUAGES)]
        is_english, is_severe = own.language == "en", (own.threat > 0.5) | (own.sexual > 0.5)
        draws = np.random.default_rng(seed).random(len(own))
        if encoder == "english":
            # Labels without profanity say less, and the English base model has learnt them already.
            own = own[is_english & (draws < np.where(own.profanity.isna() & ~is_severe, 0.5, 1))]
            extra = [add_noise(fill_templates(8, seed), seed), self._caaldyc()]
            public = choose(self.unlabelled, ENGLISH_QUOTAS, self.share, seed)
        else:
            # What it learns in English carries over, and the other languages have few severe cases.
            own = own[~is_english | (draws < np.where(is_severe | (own.source == "written"), 0.5, 0.15))]
            extra = []
            public = choose(self.unlabelled, MULTILINGUAL_QUOTAS, 0.4 * self.share, seed)
        examples = pd.concat(
            [
                own,
                *extra,
                *self._varied(own, seed),
                change_digits(self._spam(encoder == "english", seed), seed),
            ],
            ignore_index=True,
        ).sample(frac=self.share, random_state=seed)
        return pd.concat([self.prepared.with_ids(examples), public.assign(weight=0.7)], ignore_index=True)

    def last_pass(self, encoder: str, seed: int) -> pd.DataFrame:
        """Part of a usual pass, and short examples in settings that hide them. Long examples are slow."""
        usual = self.own_pass(encoder, seed)
        corrections = pd.concat([written_cases("corrections")] * 4).sample(frac=self.share, random_state=seed)
        corrections = change_digits(add_noise(corrections, seed), seed)
        is_own = usual.weight.isna() & (usual.language != "")
        short = pd.concat([usual[is_own & (usual.text.str.len() < 120)], corrections], ignore_index=True)
        sorts = [(short.threat > 0.5) | (short.sexual > 0.5), short.source == "written", short.abusive > 0.5]
        share = np.select(sorts, [0.65, 0.55, 0.35], 0.17)
        embedded, framed, padded = np.random.default_rng(seed).random((3, len(short))) < np.outer(
            [1, 0.6, 1], share
        )
        # Beside a foreign sentence both encoders read an English one, and either can wrongly flag it.
        padded &= (short.language == "en") & (short.source == "written") & (short.abusive < 0.5)
        varied = [
            corrections,
            embed(short[embedded], self._ordinary, seed),
            frame(short[framed], seed),
            surround(short[padded], self._calm[self._calm.language != "en"], seed),
        ]
        is_quoted = usual.text.str.match('["\u201c]')
        kept = usual[is_quoted | (np.random.default_rng(seed + 1).random(len(usual)) < 0.5)]
        return pd.concat(
            [kept, self.prepared.with_ids(pd.concat(varied, ignore_index=True))], ignore_index=True
        )

    def _varied(self, examples: pd.DataFrame, seed: int) -> list[pd.DataFrame]:
        """Praise is nearly always clean in real traffic, so a model must be shown that it excuses nothing.

        Clean cases are varied about as often as abusive ones, or else the padding becomes a sign of abuse.
        """
        short = examples[examples.text.str.len() < 100]
        share = np.select([short.source == "written", short.abusive > 0.5], [0.6, 0.25], 0.15)
        padded, disguised = np.random.default_rng(seed + 1).random((2, len(short))) < [share, 0.3 * share]
        return [surround(short[padded], self._calm, seed), disguise(short[disguised], seed)]

    @cached_property
    def _calm(self) -> pd.DataFrame:
        """Praise and other harmless comments, and some in languages that are not read."""
        rows = self.public()[["text", "language", "source", "abusive", "hardness", "spam"]]
        rows = rows[rows.text.str.len().between(15, 60) & (rows.language != "") & (rows.spam != 1)]
        clean = rows[rows.abusive == 0]
        unread = rows[~rows.language.isin(READ_LANGUAGES) & (rows.source == "youtube/yt_popular")]
        calmest = clean[clean.hardness.groupby(clean.language).rank(pct=True) < 0.25]
        return pd.concat([calmest, unread.assign(language="other")])

    @cached_property
    def _ordinary(self) -> pd.DataFrame:
        """Clean comments on any subject, from YouTube where there are enough."""
        rows = self.public()[["text", "language", "source", "abusive", "hardness", "spam"]]
        rows = rows[(rows.abusive == 0) & (rows.spam != 1) & (rows.hardness < 0.2)]
        return rows[(rows.language != "en") | rows.source.str.startswith("youtube/")]

    def _spam(self, english: bool, seed: int) -> pd.DataFrame:
        rows = self.public().dropna(subset="spam").sample(frac=1, random_state=seed)
        return rows[(rows.language == "en") == english].groupby(["source", "spam"]).head(900)

    def _caaldyc(self) -> pd.DataFrame:
        dataset = read_dataset(self.data / "caaldyc")
        paper = pd.DataFrame({"text": dataset.comments, "abusive": 0.85 * dataset.labels["abuse"]})
        prints, usable = paper.text.map(fingerprint), pd.Series(dataset.folds).isin(CAALDYC_FOLDS)
        paper = paper[usable & ~prints.isin(prints[~usable])]
        return paper.assign(text=paper.text.map(detokenise), source="caaldyc", language="en", weight=0.7)
