"""Perspective's attributes, made from a verdict's scores. A thread has no bearing on them."""

from replyguard_detector.verdict import Verdict

_COPIED = {
    "IDENTITY_ATTACK": "identity_attack",
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
    "SEXUALLY_EXPLICIT": "sexual",
    "SPAM": "spam",
}
ATTRIBUTES = ("TOXICITY", "SEVERE_TOXICITY", *_COPIED)
_AGGRAVATING = ("identity_attack", "sexual", "threat", "profanity")


def attribute_scores(verdict: Verdict) -> dict[str, float]:
    """Empty for an unchecked comment. Only TOXICITY for a model that gives no `scores`."""
    abuse, scores = verdict.own_score, verdict.scores
    if abuse is None:
        return {}
    if scores is None:
        return {"TOXICITY": abuse}
    # Toxicity is wider than abuse: it takes in rudeness, for which the odds are doubled, and any swearing.
    rudeness = 2 * abuse / (1 + abuse)
    return {
        "TOXICITY": round(1 - (1 - rudeness) * (1 - scores["profanity"]), 4),
        "SEVERE_TOXICITY": round(abuse * max(scores[name] for name in _AGGRAVATING), 4),
        **{attribute: scores[name] for attribute, name in _COPIED.items()},
    }
