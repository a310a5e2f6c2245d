import click

from replyguard_detector.errors import ReplyguardError


@click.command()
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """Set a new password for the account NAME, or for the owner."""
    from replyguard_server.accounts.credentials import find_account, find_owner, set_password
    from replyguard_server.app import create_app
    from replyguard_server.settings import load_settings

    with create_app(load_settings(), needs_key=False).app_context():
        account = find_owner() if name is None else find_account(name)
        if account is None:
            raise ReplyguardError(
                "There is no owner yet. Run `replyguard serve` and open the link that it prints."
                if name is None
                else f"No account is named {name!r}. The dashboard's Moderators page lists the names."
            )
        prompt = f"New password for {account.name}"
        set_password(account, click.prompt(prompt, hide_input=True, confirmation_prompt=True, err=True))
        click.echo(f"The password of {account.name} is changed, and the account is signed out everywhere.")
