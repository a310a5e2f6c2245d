import click

from replyguard import options


@click.command()
@options.host
@options.port
def command(host: str, port: int) -> None:
    """Run only the dashboard and API, when scaled out."""
    from replyguard.launch import launch

    launch(host, port, with_worker=False)
