import click

from replyguard_detector.errors import ReplyguardError


@click.command()
@click.confirmation_option(prompt="Forget the API key, OAuth client, Google connections and alert addresses?")
def command() -> None:
    """Start afresh after losing the secret key.

    Forgets what that key encrypted. Comments, decisions, rules and accounts stay.
    """
    from replyguard_server.app import create_app
    from replyguard_server.database.encryption import forget_secrets, key_fits
    from replyguard_server.settings import load_settings

    with create_app(load_settings(), needs_key=False).app_context():
        if key_fits():
            raise ReplyguardError("The secret key works, so nothing was forgotten.")
        forget_secrets()
    click.echo("Forgotten. Start Replyguard, enter them again and reconnect your channels.")
