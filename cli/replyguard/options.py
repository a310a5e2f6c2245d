"""Options that several commands share."""

from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)

host = click.option("--host", default="127.0.0.1", help="Address to listen on.")
port = click.option("--port", default=8740, type=click.IntRange(0, 65535), help="Port to listen on.")
comments_file = click.argument("file", type=click.Path(allow_dash=True))
text_column = click.option("--text-column", metavar="NAME", help="The column or key that holds the comments.")
output = click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="File to write."
)
data_sets = click.option(
    "--data",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Folder of public data sets, laid out as in docs/model.md.",
)
