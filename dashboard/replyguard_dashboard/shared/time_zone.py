"""The reader's time zone, which page.js keeps in a cookie."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from flask import request

_known_zones = cache(available_timezones)


def reader_zone() -> ZoneInfo:
    name = request.cookies.get("replyguard_zone", "")
    return ZoneInfo(name if name in _known_zones() else "UTC")
