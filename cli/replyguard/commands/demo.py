from pathlib import Path

import click

from replyguard import options


@click.command()
@options.host
@options.port
@click.option("--data", metavar="DIR", type=Path, help="Serve the paper's real threads from this folder.")
def command(host: str, port: int, data: Path | None) -> None:
    """Try the whole product on sample comments. Needs no account."""
    from replyguard.demo.running import run_demo

    run_demo(host, port, data)
