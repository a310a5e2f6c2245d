"""The extension's zips. Each is tens of megabytes and anyone may ask for it, so it is written only once."""

from functools import cache
from pathlib import Path

from filelock import FileLock

from replyguard_detector.model import find_folder
from replyguard_extension.bundles import Browser, files, write_zip


def extension_zip(browser: Browser, home: Path) -> Path:
    file = home / "downloads" / browser.zip_name
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            _write_anew.cache_clear()
        _write_anew(browser, file)
    return file


@cache
def _write_anew(browser: Browser, file: Path) -> None:
    """Once in each process, since the file that is there may be an earlier version's."""
    unfinished = file.with_suffix(".part")
    write_zip(files(find_folder(None)), browser, unfinished)
    unfinished.replace(file)
