from itertools import chain
from pathlib import Path

import click

from replyguard import options
from replyguard_detector.errors import ReplyguardError


@click.command()
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["jsonl", "csv", "xlsx"]),
    help="Default: what --output ends in, else jsonl.",
)
@options.output
@click.option("--channel", "name", help="Only this channel or collection: its title, @handle or id.")
def command(file_format: str | None, output: Path | None, name: str | None) -> None:
    """Print the stored comments with their verdicts."""
    from sqlalchemy import select

    from replyguard.console import format_for, progress_bar, write_results
    from replyguard_detector.files.results import write_verdicts
    from replyguard_detector.files.writing import WRITERS
    from replyguard_server.app import create_app
    from replyguard_server.database import db
    from replyguard_server.settings import load_settings
    from replyguard_server.tables.channels import Channel
    from replyguard_server.tables.comments import StoredComment
    from replyguard_server.transfer.exporting import EXPORT_COLUMNS, export_rows

    file_format = file_format or format_for(output, WRITERS, "jsonl")
    with create_app(load_settings(), needs_key=False).app_context():
        stored = db.session.scalars(select(Channel).where(~Channel.removed).order_by(Channel.id)).all()
        channels = [one for one in stored if name is None or name in (one.title, one.handle, one.youtube_id)]
        if name and not channels:
            titles = ", ".join(repr(one.title) for one in stored) or "none yet"
            raise ReplyguardError(f"No channel or collection is called {name!r}. Choose from: {titles}.")
        oldest_first = select(StoredComment).order_by(StoredComment.published_at, StoredComment.id)
        rows = chain.from_iterable(
            export_rows(one, oldest_first.filter_by(channel_id=one.id)) for one in channels
        )
        write_results(write_verdicts(progress_bar(rows), EXPORT_COLUMNS, file_format), file_format, output)
