import click


@click.command()
def command() -> None:
    """Run one worker, when scaled out."""
    from replyguard.background import run_background
    from replyguard_server.settings import load_settings

    settings = load_settings()
    # The embedded broker reaches no other process, so the schedule then has to run in this one.
    run_background(settings, worker=True, beat=settings.broker_url is None)
