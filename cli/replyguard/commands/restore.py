from pathlib import Path

import click


@click.command()
@click.argument("backup", type=click.Path(path_type=Path))
def command(backup: Path) -> None:
    """Put a backup into an empty home or database."""
    from replyguard_server.settings import load_settings
    from replyguard_server.transfer.backup import restore_backup

    restore_backup(load_settings(), backup)
    click.echo("Restored. Start Replyguard as usual.")
