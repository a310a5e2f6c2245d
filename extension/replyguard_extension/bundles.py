"""The extension's files, as a folder to load or as a zip for a store."""

import json
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

SOURCE = Path(__file__).parent / "browser"
MANIFEST = "manifest.json"


class Browser(StrEnum):
    CHROME = "chrome"  # Edge takes the same package.
    FIREFOX = "firefox"

    @property
    def zip_name(self) -> str:
        return f"replyguard-{self}.zip"


def files() -> dict[str, bytes]:
    """The contents by path, with the one manifest that every browser loads."""
    paths = sorted(path for path in SOURCE.rglob("[!.]*") if path.is_file())
    return {path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in paths}


def store_zip(browser: Browser) -> bytes:
    contents = files()
    contents[MANIFEST] = _manifest_for(browser, contents[MANIFEST])
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            # A bare ZipInfo has a fixed date, so the same files always give the same zip.
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _manifest_for(browser: Browser, shared: bytes) -> bytes:
    """Browsers ignore each other's keys, but their stores warn about them."""
    manifest = json.loads(shared)
    if browser is Browser.FIREFOX:
        del manifest["background"]["service_worker"], manifest["minimum_chrome_version"]
    else:
        del manifest["background"]["scripts"], manifest["browser_specific_settings"]
    return json.dumps(manifest, indent=2).encode()
