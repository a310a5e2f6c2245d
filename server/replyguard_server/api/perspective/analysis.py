"""Answers one `comments:analyze` request with the detector's verdicts."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from replyguard_detector.attributes import ATTRIBUTES, attribute_scores
from replyguard_server.api.limits import MAX_COMMENTS
from replyguard_server.api.perspective.errors import InvalidArgument
from replyguard_server.api.perspective.schemas import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
    AttributeScores,
    Score,
    SpanScore,
)
from replyguard_server.detection import current_detector

MAX_TEXT_BYTES = 20_480
UNDETERMINED = "und"

_NAMES = {name + suffix: name for name in ATTRIBUTES for suffix in ("", "_EXPERIMENTAL")}
_SENTENCE_END = re.compile(r"""[.!?…؟।]["')”»]?\s+|\n\s*""")

Span = tuple[int, int, Mapping[str, float]]


def analyze(asked: AnalyzeCommentRequest) -> AnalyzeCommentResponse:
    _check(asked)
    detector, text = current_detector(), asked.comment.text
    parts = _sentences(text) if asked.span_annotations else [text]
    whole, *verdicts = detector.score([text, *parts])
    detected = [whole.language or UNDETERMINED]
    answer = AnalyzeCommentResponse(
        attribute_scores={},
        languages=asked.languages or detected,
        detected_languages=detected,
        client_token=asked.client_token,
    )

    # A client's claim that a text is English cannot make the model read it.
    unread = {"detectedLanguages": detected} if whole.unchecked else {}
    codes = {re.split("[-_]", language)[0].lower() for language in asked.languages}
    if codes and codes.isdisjoint(detector.languages):
        unread = {"requestedLanguages": asked.languages}
    if unread and asked.drop_unsupported_attributes:
        return answer
    if unread:
        raise _unsupported_language(next(iter(asked.requested_attributes)), unread)

    summary = attribute_scores(whole)
    ends = accumulate((len(part.encode("utf-16-le")) // 2 for part in parts), initial=0)
    spans = [(*span, attribute_scores(one)) for span, one in zip(pairwise(ends), verdicts, strict=True)]
    for requested, parameters in asked.requested_attributes.items():
        name, threshold = _NAMES[requested], parameters.score_threshold
        if name not in summary:
            raise InvalidArgument("INVALID_REQUEST", f"The model on this server does not give {requested}.")
        if summary[name] >= threshold:
            answer.attribute_scores[requested] = AttributeScores(
                summary_score=Score(value=summary[name]), span_scores=_span_scores(spans, name, threshold)
            )
    return answer


def _check(asked: AnalyzeCommentRequest) -> None:
    """Some clients match on these messages, so they are worded as Perspective's were."""
    if not asked.comment.text:
        raise InvalidArgument("COMMENT_EMPTY", "Comment must be non-empty.")
    if (size := len(asked.comment.text.encode())) > MAX_TEXT_BYTES:
        message = f"Comment text was too many bytes. Value ({size}) exceeded limit ({MAX_TEXT_BYTES})."
        raise InvalidArgument("COMMENT_TOO_LONG", message)
    if not asked.requested_attributes:
        raise InvalidArgument("NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes")
    for name in asked.requested_attributes:
        if name not in _NAMES:
            message = f"Unknown requested attribute: {name}. This server offers {', '.join(ATTRIBUTES)}."
            raise InvalidArgument("INVALID_REQUEST", message)


def _unsupported_language(attribute: str, unread: Mapping[str, list[str]]) -> InvalidArgument:
    [languages] = unread.values()
    return InvalidArgument(
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        f"Attribute {attribute} does not support request languages: {','.join(languages)}",
        languageNotSupportedByAttributeError={"attribute": attribute, **unread},
    )


def _sentences(text: str) -> list[str]:
    """They add up to the text. Where they outnumber the comments that a request may hold, neighbours join."""
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text) if end.end() < len(text))]
    starts = starts[:: math.ceil(len(starts) / MAX_COMMENTS)]
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _span_scores(spans: Sequence[Span], name: str, threshold: float) -> list[SpanScore]:
    """An unchecked sentence has no scores, and so gets no span."""
    return [
        SpanScore(begin=begin, end=end, score=Score(value=scores[name]))
        for begin, end, scores in spans
        if scores and scores[name] >= threshold
    ]
