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
    fill_templates,
    surround,
)
from replyguard_research.training.preparation import Prepared
from replyguard_research.training.selection import choose

CAALDYC_FOLDS = range(2, 10)  # Folds 0 and 1 are test data.
# A reply that is abusive only beside its parent is borderline on its own, so that the thread can tip it.
BORDERLINE = 0.4


@dataclass(frozen=True)
class Focus:
    """How often, on average, a pass shows an example of each sort."""

    round: int  # The newest round of labels in it.
    new: float  # Labelled in that round.
    rare: float  # A threat, sexual harassment or a written case.
    rest: float


@dataclass
class TrainingData:
    """`share` shrinks every table, for a quick trial. Each has `ids` and the output columns."""

    data: Path
    prepared: Prepared
    share: float

    def public(self) -> pd.DataFrame:
        return self.prepared.public.query("split == 'training'")

    def labelled(self, rounds: str, split: str = "training") -> pd.DataFrame:
        """Real comments with our labels. Where a comment has two, the fuller one counts."""
        labels = read_own(f"{rounds}/labels*.tsv").drop_duplicates("key", keep="last").drop(columns="source")
        labels["language"] = labels.language.replace("", "en")
        rows = self.prepared.public[["key", "source", "split", "text", "parent_text", "ids"]]
        return with_targets(labels.merge(rows[rows.split == split], on="key"))

    def written(self, rounds: str, split: str = "training") -> pd.DataFrame:
        cases = written_cases(rounds)
        tested = read_own("*/severe.tsv").text.map(fingerprint)
        return cases[(cases.split == split) & ~cases.text.map(fingerprint).isin(tested)]

    def validation(self) -> pd.DataFrame:
        labelled = self.labelled("round*", "validation")
        traffic = with_targets(with_texts(read_own("validation/traffic.tsv"), self.data)).assign(
            picked="random"
        )
        spam = (
            self.prepared.public.query("split == 'validation'")
            .dropna(subset="spam")
            .assign(**dict.fromkeys(["abusive", *KINDS], np.nan))
        )
        spam = spam[~spam.key.isin(labelled.key)].groupby(["source", "spam"]).head(400)
        rows = pd.concat([labelled, traffic, spam, self.written("round*", "validation")], ignore_index=True)
        rows = self.prepared.with_ids(
            rows[rows.language.isin(READ_LANGUAGES)].sample(frac=self.share, random_state=0)
        )
        praised = self.among_praise(rows[rows.source == "written"], 0)
        return pd.concat([rows, praised.assign(language=rows.language)], ignore_index=True)

    def public_pass(self, encoder: str, size: float, seed: int) -> pd.DataFrame:
        """For an encoder whose base model knows nothing of abuse."""
        quotas = (
            [(ENGLISH_QUOTAS, 2.5)]
            if encoder == "english"
            else [(MULTILINGUAL_QUOTAS, 1), (ENGLISH_QUOTAS, 0.15)]
        )
        return pd.concat(
            choose(self.public(), quota, times * size * self.share, seed) for quota, times in quotas
        )

    def own_pass(self, encoder: str, rounds: str, seed: int) -> pd.DataFrame:
        """Our definition of abuse, with enough of the public sets that they are not forgotten."""
        labelled, written = self.labelled(rounds), self.written(rounds)
        labelled.loc[(labelled.in_thread == 1) & (labelled.abusive < BORDERLINE), "abusive"] = BORDERLINE
        own = pd.concat([labelled, add_noise(written, seed)], ignore_index=True)
        own = own[own.language.isin(READ_LANGUAGES)]
        harmless = (own.abusive == 0) & (own.spam == 0) & (own.profanity == 0) & (own.other == 1)
        calm = own[harmless & own.text.str.len().between(20, 90)]
        # Labels without profanity are the older ones, which the English base model has learnt already.
        is_english, is_older = own.language == "en", own.profanity.isna()
        if encoder == "english":
            own = pd.concat([own[is_english & ~is_older], own[is_older].sample(frac=0.4, random_state=seed)])
            extra = [add_noise(fill_templates(8, seed), seed), self._caaldyc()]
            public = choose(self.public(), ENGLISH_QUOTAS, 0.6 * self.share, seed)
        else:
            own = pd.concat(
                [own[~is_english], own[is_english & ~is_older].sample(frac=0.2, random_state=seed)]
            )
            extra = []
            public = choose(self.public(), MULTILINGUAL_QUOTAS, 0.2 * self.share, seed)
            public = public[public.source.str.startswith(("youtube/", "spam/", "languages/de_gahd"))]
        # Threats and sexual harassment are rare, so they come round more often.
        severe = own[(own.threat > 0.5) | (own.sexual > 0.5)]
        short = pd.concat([own, severe, severe, severe]).query("text.str.len() < 100")
        varied = [
            surround(short.sample(frac=0.2, random_state=seed), calm, seed),
            disguise(short.sample(frac=0.08, random_state=seed + 1), seed),
            change_digits(self._spam(encoder == "english", seed), seed),
        ]
        examples = pd.concat([own, *extra, *varied], ignore_index=True).sample(
            frac=self.share, random_state=seed
        )
        return pd.concat([self.prepared.with_ids(examples), public.assign(weight=0.7)], ignore_index=True)

    def focused_pass(self, encoder: str, focus: Focus, seed: int) -> pd.DataFrame:
        examples = self.own_pass(encoder, f"round[1-{focus.round}]", seed)
        is_new = examples.key.isin(read_own(f"round{focus.round}/labels.tsv").key)
        is_rare = (examples.threat > 0.5) | (examples.sexual > 0.5) | (examples.source == "written")
        times = np.maximum(np.where(is_new, focus.new, focus.rest), is_rare * focus.rare)
        copies = np.ceil(times - np.random.default_rng(seed).random(len(examples))).astype(int)
        kept = examples.loc[examples.index.repeat(copies)]
        return pd.concat([kept, self.among_praise(kept, seed)], ignore_index=True)

    def among_praise(self, examples: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Praise is nearly always clean in real traffic, so a model must be shown that it excuses nothing."""
        short = examples[examples.language.isin(READ_LANGUAGES) & (examples.ids.map(len) < 22)]
        is_severe = (short.threat > 0.5) | (short.sexual > 0.5)
        share = np.select([is_severe, short.source == "written", short.abusive > 0.5], [1, 0.45, 0.2], 0.05)
        chosen = short[np.random.default_rng(seed).random(len(short)) < share]
        return self.prepared.with_ids(surround(chosen, self._praise, seed))

    @cached_property
    def _praise(self) -> pd.DataFrame:
        """The comments in which a word model sees least harm, and some in languages that are not read."""
        rows = self.public()[["text", "language", "source", "abusive", "hardness", "spam"]]
        rows = rows[rows.text.str.len().between(15, 60) & (rows.language != "") & (rows.spam != 1)]
        clean = rows[rows.abusive == 0]
        unread = rows[~rows.language.isin(READ_LANGUAGES) & (rows.source == "youtube/yt_popular")]
        calmest = clean[clean.hardness.groupby(clean.language).rank(pct=True) < 0.12]
        return pd.concat([calmest, unread.assign(language="other")])

    def _spam(self, english: bool, seed: int) -> pd.DataFrame:
        rows = self.public().dropna(subset="spam").sample(frac=1, random_state=seed)
        return rows[(rows.language == "en") == english].groupby(["source", "spam"]).head(900)

    def _caaldyc(self) -> pd.DataFrame:
        dataset = read_dataset(self.data / "caaldyc")
        paper = pd.DataFrame({"text": dataset.comments, "abusive": 0.85 * dataset.labels["abuse"]})
        prints, usable = paper.text.map(fingerprint), pd.Series(dataset.folds).isin(CAALDYC_FOLDS)
        paper = paper[usable & ~prints.isin(prints[~usable])]
        return paper.assign(text=paper.text.map(detokenise), source="caaldyc", language="en", weight=0.7)
