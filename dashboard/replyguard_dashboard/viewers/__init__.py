"""The page for viewers, and the owner's page of connect links."""

from replyguard_dashboard.viewers.views import blueprint

__all__ = ["blueprint"]
