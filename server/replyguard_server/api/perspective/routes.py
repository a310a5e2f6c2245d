from typing import Any, NoReturn

from flask import Blueprint, Response, abort, request

from replyguard_server.api import tokens
from replyguard_server.api.access import bearer_token, needs_token
from replyguard_server.api.bodies import answer, read_body
from replyguard_server.api.limits import rate_limit
from replyguard_server.api.perspective import analysis
from replyguard_server.api.perspective.batches import answer_batch
from replyguard_server.api.perspective.discovery import VERSION, discovery_document
from replyguard_server.api.perspective.errors import InvalidKey, answer_error
from replyguard_server.api.perspective.schemas import AnalyzeCommentRequest
from replyguard_server.settings import own_address

ANALYZE = f"/{VERSION}/comments:analyze"
EXAMPLE = '{"comment": {"text": "..."}, "requestedAttributes": {"TOXICITY": {}}}'

blueprint = Blueprint("perspective", __name__)
blueprint.register_error_handler(Exception, answer_error)


@blueprint.post(ANALYZE)
@rate_limit
def analyze() -> Response:
    _require_key()
    return answer(analysis.analyze(read_body(AnalyzeCommentRequest, EXAMPLE)), exclude_none=True)


@blueprint.post(f"/{VERSION}/batch")
@rate_limit
def batch() -> Response:
    return answer_batch(ANALYZE)


@blueprint.post(f"/{VERSION}/comments:suggestscore")
def suggest_score() -> NoReturn:
    abort(501, "This API stores nothing. To correct the model, use `replyguard train --labels`.")


@blueprint.get("/$discovery/rest")
def discovery() -> dict[str, Any]:
    if request.args.get("version", VERSION) != VERSION:
        abort(404, f"The only version is {VERSION}.")
    return discovery_document(own_address())


def _require_key() -> None:
    if not needs_token():
        return
    key = request.args.get("key") or request.headers.get("X-Goog-Api-Key") or bearer_token()
    if not key:
        abort(403, "This server needs an API key: the token of a connect link. Ask its owner for one.")
    if not tokens.is_valid(key):
        raise InvalidKey
