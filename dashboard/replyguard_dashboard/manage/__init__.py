"""The pages for setting a channel up and keeping it running."""

from replyguard_dashboard.manage import alerts, audit, connection, rules, start, status
from replyguard_dashboard.manage.routing import blueprint

__all__ = ["alerts", "audit", "blueprint", "connection", "rules", "start", "status"]
