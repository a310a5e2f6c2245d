from pathlib import Path

import click

from replyguard.options import FOLDER
from replyguard_detector.errors import ReplyguardError

STEPS = """To load it:
  Chrome, Edge  Open chrome://extensions, turn on Developer mode, press "Load unpacked" and pick the folder.
  Firefox       Open about:debugging, then This Firefox, "Load Temporary Add-on", and pick manifest.json.
To publish it, upload the zips in its store folder:
  Chrome        https://chrome.google.com/webstore/devconsole (replyguard-chrome.zip)
  Edge          https://partner.microsoft.com/dashboard/microsoftedge (replyguard-chrome.zip)
  Firefox       https://addons.mozilla.org/developers/ (replyguard-firefox.zip)
docs/extension.md has the answers that the stores ask for."""


@click.command()
@click.option(
    "--out",
    type=FOLDER,
    default="replyguard-extension",
    help="The folder to write.",
)
def command(out: Path) -> None:
    """Write the browser extension, ready to load, with zips for the stores."""
    from replyguard_detector.model import find_folder
    from replyguard_extension.bundles import MANIFEST, Browser, files, write_folder, write_zip

    contents = files(find_folder(None))
    zips = {f"store/{browser.zip_name}": browser for browser in Browser}
    manifest = out / MANIFEST
    is_earlier_copy = manifest.is_file() and b'"name": "Replyguard"' in manifest.read_bytes()
    if not is_earlier_copy and (taken := [name for name in [*contents, *zips] if (out / name).exists()]):
        raise ReplyguardError(f"{out / taken[0]} exists and is not Replyguard's. Give --out a new folder.")

    write_folder(contents, out)
    for name, browser in zips.items():
        write_zip(contents, browser, out / name)
    click.echo(out.resolve())
    click.echo(STEPS, err=True)
