"""comments.setModerationStatus."""

from dataclasses import dataclass, field

from flask import Response, g, request

from replyguard.standin.api import Api
from replyguard.standin.errors import ApiError
from replyguard.standin.models import DELETED, HELD, PUBLISHED, REJECTED, Comment
from replyguard.standin.request import ids


@dataclass
class Moderation:
    """The calls that succeeded, and behaviour that YouTube leaves undocumented."""

    accepted: list[tuple[str, list[str]]] = field(default_factory=list)
    # A call that fails on one id acts on the others all the same.
    acts_despite_bad_ids: bool = False
    # What a deleted comment fails a call with. YouTube may also say forbidden or processingFailure.
    deleted_reason: str = "commentNotFound"
    # A hold of a comment that a moderator has published succeeds, and does nothing.
    ignores_holds_once_published: bool = False
    # This many of the next calls take effect, and then answer with a server error.
    lost_answers: int = 0
    published: set[str] = field(default_factory=set)


def _refusal_reason(comment: Comment | None, deleted_reason: str) -> str | None:
    if comment is None or {comment.status, (comment.parent or comment).status} & {DELETED, REJECTED}:
        return deleted_reason
    if comment.video.channel.id != g.owner:
        return "processingFailure"
    if comment.author == comment.video.channel.handle:
        return "forbidden"
    return "operationNotSupported" if comment.legacy else None


def add_routes(api: Api) -> Moderation:
    moderation = Moderation()

    def change(comment: Comment, status: str, ban: bool) -> None:
        if status == HELD and moderation.ignores_holds_once_published and comment.id in moderation.published:
            return
        api.set_status(comment.id, status)
        if status == PUBLISHED:
            moderation.published.add(comment.id)
        if ban and comment.author:
            api.banned.add((comment.video.channel.id, comment.author))

    @api.app.post("/youtube/v3/comments/setModerationStatus", endpoint="comments.setModerationStatus")
    def set_moderation_status() -> Response:
        status, ban = request.args.get("moderationStatus"), request.args.get("banAuthor") == "true"
        if g.owner is None:
            raise ApiError("required")
        if not ids() or status is None:
            raise ApiError("missingRequiredParameter")
        if status not in (HELD, PUBLISHED, REJECTED):
            raise ApiError("invalidParameter")
        if ban and status != REJECTED:
            raise ApiError("banWithoutReject")
        with api.lock:
            reasons = {id: _refusal_reason(api.comments.get(id), moderation.deleted_reason) for id in ids()}
            first_reason = next(filter(None, reasons.values()), None)
            if first_reason is None or moderation.acts_despite_bad_ids:
                for id in (id for id, reason in reasons.items() if reason is None):
                    change(api.comments[id], status, ban)
            if first_reason:
                raise ApiError(first_reason)
            if moderation.lost_answers:
                moderation.lost_answers -= 1
                raise ApiError("backendError")
            moderation.accepted.append((status, ids()))
        return Response(status=204)

    return moderation
