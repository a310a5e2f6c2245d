"""What a file may hold. Each limit is far above real use."""

from replyguard_detector.errors import ReplyguardError

MEGABYTE = 2**20
MAX_TEXT_CHARACTERS = 100_000
MAX_CELL_CHARACTERS = 2_000_000
MAX_COLUMNS = 1_000
MAX_THREAD_COMMENTS = 100_000
# A JSON document, or one line of any file, has to fit in memory whole.
MAX_DOCUMENT_CHARACTERS = 100 * MEGABYTE


class FileError(ReplyguardError):
    """The file is broken, ambiguous or past a limit."""


def check_expansion(packed: int, unpacked: int) -> None:
    allowed = min(max(100 * packed, 256 * MEGABYTE), 2048 * MEGABYTE)
    if unpacked > allowed:
        raise FileError(
            f"The archive expands to more than {allowed // MEGABYTE} MB. "
            "If it really holds comments, unpack it or save it as CSV first."
        )
