"""Uploading a file of comments, and downloading what a filter shows."""
