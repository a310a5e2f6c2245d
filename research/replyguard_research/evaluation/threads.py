"""Figures on what threads and titles do to a verdict."""

import random
from collections.abc import Iterable, Sequence

from replyguard_detector.detector import Detector
from replyguard_detector.verdict import Comment, Verdict
from replyguard_research.evaluation.measures import Figures, Sets, auc, macro_f1, percent


def thread_figures(sets: Sets, detector: Detector) -> Figures:
    yield from _swap_test(sets, detector)
    # Our labels for replies were given with the parent in view.
    with_parents = {"YouTube": sets["replies"].assign(label=sets["replies"].in_thread)}
    for name, table in (
        with_parents | {name: sets[name] for name in ("trac2_en", "counter_context")}
    ).items():
        replies = table.query("parent_text != ''")
        threads = (
            [Comment(text, parent_id=str(number)), Comment(parent, id=str(number))]
            for number, (text, parent) in enumerate(zip(replies.text, replies.parent_text, strict=True))
        )
        verdicts = _first_verdicts(detector, threads)
        yield f"AUC, replies of {name}, own words", auc(replies.label, [v.own_score or 0 for v in verdicts])
        yield f"AUC, replies of {name}, with the parent", auc(replies.label, [v.score or 0 for v in verdicts])

    topics, paper = sets["topics"], sets["caaldyc"]
    comments = [Comment(row.text, video_title=row.title or None) for row in topics.itertuples()]
    yield "Topic macro F1, real comments", _topic_f1(topics.topic, detector.score(comments))
    verdicts = _with_replies(detector, paper.text, paper.replies, paper.title)
    yield "Topic macro F1, CAALDYC (the video's topic)", _topic_f1(paper.topic, verdicts)


def _swap_test(sets: Sets, detector: Detector) -> Figures:
    """Give clean comments the replies of abusive ones, and the other way round."""
    paper, chance = sets["caaldyc"], random.Random(0)
    clean, abusive = paper.query("label == 0"), paper.query("label == 1")
    if clean.empty or abusive.empty:
        return
    for name, own, others in (("clean", clean, abusive), ("abusive", abusive, clean)):
        before = _with_replies(detector, own.text, own.replies, own.title)
        after = _with_replies(
            detector, own.text, chance.choices(others.replies.tolist(), k=len(own)), own.title
        )
        for field, outcome in (("abusive", "called abusive"), ("review", "sent to review")):
            rates = [percent([bool(getattr(verdict, field)) for verdict in run]) for run in (before, after)]
            yield f"Swap test, change in {name} comments {outcome}", rates[1] - rates[0]


def _with_replies(
    detector: Detector, texts: Iterable[str], replies: Iterable[list[str]], titles: Iterable[str]
) -> list[Verdict]:
    threads = (
        [
            Comment(text, id=str(number), video_title=title),
            *(Comment(r, parent_id=str(number)) for r in answers),
        ]
        for number, (text, answers, title) in enumerate(zip(texts, replies, titles, strict=True))
    )
    return _first_verdicts(detector, threads)


def _first_verdicts(detector: Detector, threads: Iterable[list[Comment]]) -> list[Verdict]:
    return [detector.score(thread)[0] for thread in threads]


def _topic_f1(topics: Iterable[str], verdicts: Sequence[Verdict]) -> float:
    return macro_f1(topics, (verdict.topic for verdict in verdicts))
