import click

from replyguard_detector.errors import ReplyguardError


@click.command()
def command() -> None:
    """Run the schedule, when scaled out."""
    from replyguard.background import run_background
    from replyguard_server.settings import load_settings

    settings = load_settings()
    if settings.broker_url is None:
        raise ReplyguardError(
            "Beat has no broker to reach the workers. Set REPLYGUARD_BROKER_URL; "
            "without it, `replyguard worker` keeps the schedule itself."
        )
    run_background(settings, worker=False, beat=True)
