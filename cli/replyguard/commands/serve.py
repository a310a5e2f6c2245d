import click

from replyguard import options


@click.command()
@options.host
@options.port
def command(host: str, port: int) -> None:
    """Run the dashboard, API, worker and schedule."""
    from replyguard.launch import launch

    launch(host, port, with_worker=True)
