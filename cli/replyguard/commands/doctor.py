import sys

import click


@click.command()
def command() -> None:
    """Check the key, tokens, database, broker and model."""
    from replyguard.diagnostics import run_checks
    from replyguard_server.settings import load_settings

    all_passed = True
    for passed, subject, message in run_checks(load_settings()):
        mark = click.style("ok  ", fg="green") if passed else click.style("MEND", fg="red")
        click.echo(f"{mark}  {subject:<9} {message}")
        all_passed &= passed
    sys.exit(0 if all_passed else 1)
