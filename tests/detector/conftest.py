import pytest

from replyguard_detector import Comment, Detector


@pytest.fixture(scope="session")
def packaged():
    return Detector()


@pytest.fixture(scope="session")
def verdict_on(packaged):
    return lambda text, **fields: packaged.score([Comment(text, **fields)])[0]
