import sys

import click


@click.command()
def command() -> None:
    """Check the key, tokens, database, broker and model."""
    from replyguard.checkup import examine
    from replyguard_server.settings import load_settings

    all_well = True
    for well, subject, finding in examine(load_settings()):
        mark = click.style("ok  ", fg="green") if well else click.style("MEND", fg="red")
        click.echo(f"{mark}  {subject:<9} {finding}")
        all_well &= well
    sys.exit(0 if all_well else 1)
