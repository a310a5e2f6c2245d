"""One handler for each purpose of a sync task.

A handler first asks YouTube, usually once. Then, in one `turn.writing()` block, it stores the answer and
reschedules or finishes its task, so a page and the progress past it are saved together or not at all.
"""
