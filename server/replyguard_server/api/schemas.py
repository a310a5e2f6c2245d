"""What the API takes and gives. The OpenAPI document is made from these."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from replyguard_detector.files.records import find_parent_id
from replyguard_detector.verdict import DEFAULT_SENSITIVITY, SCORE_NAMES, Comment, Sensitivity, Verdict
from replyguard_server.api import limits
from replyguard_server.database import storable


def _replace_surrogates(value: Any) -> Any:
    """Half an emoji is valid JSON but not valid Unicode. One character in its place keeps spans right."""
    return storable(value) if isinstance(value, str) else value


ValidUnicode = BeforeValidator(_replace_surrogates)
Text = Annotated[str, Field(max_length=limits.MAX_TEXT_CHARACTERS), ValidUnicode]
ShortText = Annotated[str, Field(max_length=limits.MAX_FIELD_CHARACTERS), ValidUnicode]


class CommentIn(BaseModel):
    """A comment. Only the text is required, and other keys are ignored."""

    model_config = ConfigDict(title="Comment", coerce_numbers_to_str=True)

    text: Text
    id: ShortText | None = Field(None, description="Returned with the verdict. A number is read as text.")
    parent_id: ShortText | None = Field(None, description="The id of the comment that this one replies to.")
    author: ShortText | None = None
    video_title: ShortText | None = None

    def as_comment(self) -> Comment:
        parent_id = find_parent_id(self.parent_id or None, self.id)
        return Comment(self.text, self.id or None, parent_id, self.author, self.video_title)


class ScoreRequest(BaseModel):
    comments: list[CommentIn] = Field(
        max_length=limits.MAX_COMMENTS,
        description=f"At most {limits.MAX_TOTAL_CHARACTERS:,} characters of texts and distinct titles.",
    )
    sensitivity: Sensitivity | None = Field(None, description=f"The default is {DEFAULT_SENSITIVITY}.")

    @model_validator(mode="after")
    def limit_total_characters(self) -> Self:
        titles = {comment.video_title or "" for comment in self.comments}
        total = sum(len(comment.text) for comment in self.comments) + sum(map(len, titles))
        if total > limits.MAX_TOTAL_CHARACTERS:
            raise ValueError(
                f"The texts and titles have {total:,} characters, and the limit is "
                f"{limits.MAX_TOTAL_CHARACTERS:,}. Send them in several requests"
            )
        return self


class ScoreResponse(BaseModel):
    results: list[Verdict] = Field(
        description="One verdict for each comment, in the same order. "
        f"The keys of `scores` are {', '.join(SCORE_NAMES)}. "
        "A model that lacks `language`, `spam`, `target` or `scores` gives null for it."
    )


class Limits(BaseModel):
    body_bytes: int = limits.MAX_BODY_BYTES
    comments: int = limits.MAX_COMMENTS
    text_characters: int = limits.MAX_TEXT_CHARACTERS
    total_characters: int = limits.MAX_TOTAL_CHARACTERS
    requests_per_minute: int


class Status(BaseModel):
    version: str
    limits: Limits


class Problem(BaseModel):
    code: str = Field(description="The name of the HTTP status, such as too_many_requests.")
    message: str = Field(description="The cause and the remedy. It never quotes a comment.")


class ErrorResponse(BaseModel):
    error: Problem
