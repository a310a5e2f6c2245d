"""The one detector that all threads of a process share."""

from functools import cache
from threading import Lock

from replyguard_detector import Detector
from replyguard_server.settings import current_settings

_load = cache(Detector)
_loading = Lock()


def current_detector() -> Detector:
    with _loading:
        return _load(current_settings().model)
