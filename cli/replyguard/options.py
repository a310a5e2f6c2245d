"""Options that several commands share."""

from pathlib import Path

import click

host = click.option("--host", default="127.0.0.1", help="Address to listen on.")
port = click.option("--port", default=8740, type=click.IntRange(0, 65535), help="Port to listen on.")
comments_file = click.argument("file", type=click.Path(allow_dash=True))
text_column = click.option("--text-column", metavar="NAME", help="The column or key that holds the comments.")
output = click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="File to write."
)
