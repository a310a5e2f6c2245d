"""Keeps the stored comments in step with YouTube, and scored.

Whatever is to be read is an errand, a row that holds its own progress. Each purpose has a handler,
which makes about one request, and returns when the errand is next due, or None once it is done.
"""
