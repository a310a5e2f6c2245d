"""Comments from files as people save them, and verdicts back into files."""
