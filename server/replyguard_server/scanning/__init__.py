"""Keeps the stored comments in step with YouTube.

Everything to be read is a sync task: a row with a purpose, a due time and its progress. The runner takes a
channel's lease and passes each due task to the handler for its purpose.
"""
