"""Uploading a file of comments, and downloading what a filter shows."""

from replyguard_dashboard.transfer.views import blueprint

__all__ = ["blueprint"]
