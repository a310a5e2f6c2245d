"""Structured logs on standard error: readable at a terminal, JSON lines elsewhere."""

import logging
import re
import sys

import structlog
from structlog.typing import EventDict

from replyguard_server.storage_errors import storage_problem

# Libraries quote URLs in their warnings and errors, and ours carry keys, tokens and passwords.
SECRET = re.compile(r"(?P<name>[?&](?:key|token|code|access_token)=|://[^:/\s@]*:(?=[^@\s]+@))[^&@\s\"'\\]+")
CHATTY = ("alembic", "apprise", "celery", "googleapiclient", "kombu", "waitress", "werkzeug")


class RedactingFormatter(structlog.stdlib.ProcessorFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET.sub(r"\g<name>REDACTED", super().format(record))


def _explain_storage_problem(_logger: object, _level: str, entry: EventDict) -> EventDict:
    """A traceback would only hide that the disk is full."""
    exc_info = entry.get("exc_info")
    if isinstance(exc_info, tuple) and (problem := storage_problem(exc_info[1])):
        del entry["exc_info"]
        entry["event"] = problem
    return entry


def configure_logs() -> None:
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        RedactingFormatter(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.processors.TimeStamper("iso"),
                _explain_storage_problem,
                # Rendered here as plain text, since richer renderers print local variables.
                structlog.processors.format_exc_info,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
                if sys.stderr.isatty()
                else structlog.processors.JSONRenderer(),
            ]
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.INFO, force=True)
    for name in CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
    # It warns of every request that waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
