from functools import partial

import click

from replyguard import options


@click.command("import")
@options.comments_file
@options.text_column
@options.encoding
def command(file: str, text_column: str | None, encoding: str | None) -> None:
    """Put a file of comments into the dashboard, read-only.

    FILE is CSV, TSV, xlsx, JSON, JSON lines or plain text, gzipped or not (- is standard input).
    """
    from replyguard.console import open_comments, progress_bar
    from replyguard_server.app import create_app
    from replyguard_server.detection import current_detector
    from replyguard_server.scoring.scorer import score_channel
    from replyguard_server.settings import load_settings
    from replyguard_server.transfer.importing import import_comments

    with (
        open_comments(file, text_column, encoding) as comments,
        create_app(load_settings(), needs_key=False).app_context(),
    ):
        # A wrong model must fail before anything is stored.
        current_detector()
        storing = partial(progress_bar, total=len(comments), desc="Storing")
        imported = import_comments(comments, "Standard input" if file == "-" else file, storing)
        with progress_bar(total=imported.added, desc="Scoring") as bar:
            score_channel(imported.collection.id, bar.update)
        click.echo(imported.summary)
