"""What `replyguard doctor` checks. A check returns what it found, or raises with the remedy."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from kombu.connection import Connection
from kombu.exceptions import OperationalError
from sqlalchemy import select, text
from sqlalchemy.exc import DatabaseError

from replyguard_detector import Comment, Detector
from replyguard_detector.errors import ReplyguardError
from replyguard_server.app import create_app
from replyguard_server.channels.setup import check_key, has_key
from replyguard_server.database import db, is_sqlite
from replyguard_server.health import disk_problem, worker_state
from replyguard_server.settings import Settings
from replyguard_server.storage_errors import DAMAGED, storage_problem
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube.connection import check_token, connection_of

# Whether the check passed, its subject, and its message.
CheckResult = tuple[bool, str, str]


def run_checks(settings: Settings) -> Iterator[CheckResult]:
    yield _run("model", partial(_model, settings))
    yield _run("broker", partial(_broker, settings))
    try:
        app = create_app(settings)
    except ReplyguardError as error:
        yield False, "database", f"{error} The key and tokens are checked once it opens."
        return
    with app.app_context():
        yield (database := _run("database", _database))
        if not database[0]:
            return
        yield _run("worker", _worker)
        yield _run("API key", _key)
        for channel in _watched():
            yield _run("token", partial(_token, channel))


def _watched() -> Sequence[Channel]:
    return db.session.scalars(select(Channel).filter_by(watched=True)).all()


def _run(subject: str, check: Callable[[], str]) -> CheckResult:
    try:
        return True, subject, check()
    except ReplyguardError as error:
        return False, subject, str(error)


def _model(settings: Settings) -> str:
    detector = Detector(settings.model)
    insult, thanks = detector.score(
        [Comment("You are a stupid fucking idiot"), Comment("Thanks, great video")]
    )
    if not insult.abusive or thanks.abusive:
        raise ReplyguardError(
            "It cannot tell an insult from thanks. Unset REPLYGUARD_MODEL, or train it again."
        )
    return f"{settings.model or 'The packaged model'} (version {detector.version}) gives sound verdicts."


def _broker(settings: Settings) -> str:
    if settings.broker_url is None:
        return "Embedded, so it needs no server."
    url = settings.broker_url.get_secret_value()
    try:
        with Connection(url, connect_timeout=5) as connection:  # type: ignore[no-untyped-call]
            connection.ensure_connection(max_retries=0)
            return f"{connection.as_uri()} answers."
    except (OperationalError, KeyError, ValueError):
        raise ReplyguardError("It does not answer. Start Redis, or correct REPLYGUARD_BROKER_URL.") from None


def _database() -> str:
    if problem := disk_problem():
        raise ReplyguardError(problem)
    try:
        if is_sqlite() and db.session.scalar(text("PRAGMA integrity_check(1)")) != "ok":
            raise ReplyguardError(DAMAGED)
    except DatabaseError as error:
        raise ReplyguardError(storage_problem(error) or str(error.orig)) from None
    return f"{db.engine.url} is up to date."


def _worker() -> str:
    state = worker_state()
    if state == "stalled":
        raise ReplyguardError(
            "Jobs are not finishing. Start `replyguard serve`, or look for errors in its log."
        )
    return f"{state.capitalize()}."


def _key() -> str:
    channels = _watched()
    if channels and not has_key() and all(connection_of(channel.id) for channel in channels):
        return "None is needed, since every channel is connected with Google."
    check_key()
    return "YouTube accepts it."


def _token(channel: Channel) -> str:
    if connection_of(channel.id) is None:
        return f"{channel.title} is watched read-only. Connect it in the dashboard to hold or reject."
    check_token(channel)
    return f"{channel.title} is connected."
