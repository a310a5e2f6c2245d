class ReplyguardError(Exception):
    """A failure that the user can mend. The message is one line: the cause, then the remedy."""
