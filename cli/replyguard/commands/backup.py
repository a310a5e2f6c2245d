from datetime import UTC, datetime
from pathlib import Path

import click


@click.command()
@click.argument("target", type=click.Path(path_type=Path), default=".")
def command(target: Path) -> None:
    """Copy the database and its key into one file, even while running.

    TARGET is the zip file to write, or the folder to put it in. A name with no ending is a folder.
    """
    from replyguard_server.settings import load_settings
    from replyguard_server.transfer.backup import write_backup

    if target.is_dir() or not (target.suffix or target.exists()):
        target /= f"replyguard-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    write_backup(load_settings(), target)
    click.echo(target)
