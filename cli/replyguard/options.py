"""Options that several commands share."""

from pathlib import Path

import click
from click.core import ParameterSource

FOLDER = click.Path(file_okay=False, path_type=Path)

host = click.option("--host", default="127.0.0.1", help="Address to listen on.")
port = click.option("--port", default=8740, type=click.IntRange(0, 65535), help="Port to listen on.")
comments_file = click.argument("file", type=click.Path(allow_dash=True))
text_column = click.option("--text-column", metavar="NAME", help="The column or key that holds the comments.")
encoding = click.option(
    "--encoding", metavar="NAME", help="The file's encoding, such as utf-8 or cp1250. Default: detected."
)
output = click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="File to write."
)
data_sets = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Folder of public data sets, laid out as in docs/model.md.",
)
labels = click.option(
    "--labels",
    type=click.Path(allow_dash=True),
    help="Your own comments, with the columns text and label (1 abusive, 0 clean). In place of --data.",
)
label_column = click.option(
    "--label-column", default="label", metavar="NAME", help="The column or key of the labels."
)


def require_one_source(*only_with_data: str) -> None:
    """Refuse the options that would have no effect with the source given."""
    context = click.get_current_context()
    given = {
        name for name in context.params if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }
    if ("labels" in given) == ("data" in given):
        raise click.UsageError("Give either --labels FILE or --data DIR.")
    source, unused = (
        ("labels", only_with_data)
        if "labels" in given
        else ("data", ("text_column", "label_column", "encoding"))
    )
    for name in given.intersection(unused):
        raise click.UsageError(f"--{name.replace('_', '-')} does not go with --{source}.")
