from collections.abc import Iterator
from contextlib import contextmanager

from replyguard_detector.errors import ReplyguardError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports of libraries that only an optional install brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ReplyguardError(
            f"{error.name} is not installed. In the Replyguard folder, run `uv sync --extra {extra}`."
        ) from None
