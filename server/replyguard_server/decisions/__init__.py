"""Keep, hold, reject and ban: each comment's history, and undo."""
