"""Perspective's messages. The discovery document is made from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from replyguard_server.api.schemas import ShortText, ValidUnicode

# Google's servers take a lone value for a list of one.
Languages = Annotated[
    list[ShortText], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def drop_nulls(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return {} if given is None else given


class TextEntry(Message):
    text: Annotated[str, ValidUnicode] = ""
    type: Literal["TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT"] = "PLAIN_TEXT"


class AttributeParameters(Message):
    score_type: Literal["SCORE_TYPE_UNSPECIFIED", "PROBABILITY"] = "PROBABILITY"
    score_threshold: float = Field(0, allow_inf_nan=False, description="Lower scores are left out.")


class AnalyzeCommentRequest(Message):
    """Other fields, such as `context` and `doNotStore`, are ignored. Nothing is ever stored."""

    comment: TextEntry = TextEntry()
    requested_attributes: dict[ShortText, AttributeParameters] = {}
    languages: Languages = []
    span_annotations: bool = Field(False, description="Asks for a score for each sentence.")
    drop_unsupported_attributes: bool = Field(
        False, description="Asks for no scores, in place of an error, for a language that is not read."
    )
    client_token: Annotated[str, ValidUnicode] | None = None


class Score(Message):
    value: float
    type: str = "PROBABILITY"


class SpanScore(Message):
    """From `begin` up to `end`, in UTF-16 units."""

    begin: int
    end: int
    score: Score


class AttributeScores(Message):
    summary_score: Score
    span_scores: list[SpanScore]


class AnalyzeCommentResponse(Message):
    attribute_scores: dict[str, AttributeScores]
    languages: list[str]
    detected_languages: list[str]
    client_token: str | None = None
