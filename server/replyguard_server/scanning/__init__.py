"""Keeps the stored comments in turn with YouTube, and scored.

Whatever is to be read is an task, a row that holds its own progress. Each purpose has a handler,
which makes about one request, and returns when the task is next due, or None once it is done.
"""
