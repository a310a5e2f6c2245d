"""The extension's files, with its libraries and a model, as a folder to load or as a zip for a store."""

import json
import shutil
from collections.abc import Mapping
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

SOURCE = Path(__file__).parent / "browser"
MANIFEST = "manifest.json"
# Written by hatch_build.py, whenever Replyguard is built or installed from its source.
_LIBRARIES = "replyguard_extension_libraries"


class Browser(StrEnum):
    CHROME = "chrome"  # Edge takes the same package.
    FIREFOX = "firefox"

    @property
    def zip_name(self) -> str:
        return f"replyguard-{self}.zip"


def files(model: Path) -> dict[str, Path]:
    """Where each file comes from, by its path in the extension. Every browser loads this one manifest."""
    installed = find_spec(_LIBRARIES)
    if not (installed and installed.submodule_search_locations):
        raise FileNotFoundError(f"{_LIBRARIES} is missing from this installation. Install Replyguard again.")
    folders = {"": SOURCE, "libraries/": Path(installed.submodule_search_locations[0]), "model/": model}
    return {
        prefix + path.relative_to(folder).as_posix(): path
        for prefix, folder in folders.items()
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file()
    }


def write_folder(contents: Mapping[str, Path], folder: Path) -> None:
    for name, source in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


def write_zip(contents: Mapping[str, Path], browser: Browser, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(file, "w") as archive:
        for name, source in contents.items():
            content = _manifest_for(browser, source) if name == MANIFEST else source.read_bytes()
            # Weights take seconds to compress, and hardly shrink.
            compression = ZIP_STORED if source.suffix == ".onnx" else ZIP_DEFLATED
            # A bare ZipInfo has a fixed date, so the same files always give the same zip.
            archive.writestr(ZipInfo(name), content, compression)


def _manifest_for(browser: Browser, shared: Path) -> bytes:
    """Browsers ignore each other's keys, but their stores warn about them."""
    manifest = json.loads(shared.read_bytes())
    if browser is Browser.FIREFOX:
        del manifest["background"]["service_worker"], manifest["minimum_chrome_version"]
    else:
        del manifest["background"]["scripts"], manifest["browser_specific_settings"]
    return json.dumps(manifest, indent=2).encode()
