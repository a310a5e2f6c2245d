import os
import sys
from functools import partial
from pathlib import Path

import click

from replyguard import options
from replyguard_detector.verdict import DEFAULT_SENSITIVITY, Sensitivity


@click.command()
@options.comments_file
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["table", "jsonl", "csv", "xlsx"]),
    help="Default: a table at a terminal, else what --output ends in, else jsonl.",
)
@options.output
@options.text_column
@options.encoding
@click.option("--sensitivity", type=click.Choice([*map(str, Sensitivity)]), default=DEFAULT_SENSITIVITY.value)
def command(
    file: str,
    file_format: str | None,
    output: Path | None,
    text_column: str | None,
    encoding: str | None,
    sensitivity: str,
) -> None:
    """Score a file of comments (- is standard input). Stores nothing.

    FILE is CSV, TSV, xlsx, JSON, JSON lines or plain text, gzipped or not.
    """
    from dotenv import dotenv_values

    from replyguard.console import format_for, open_comments, progress_bar, write_results
    from replyguard.verdict_table import as_table
    from replyguard_detector import Detector
    from replyguard_detector.files.results import Results, write_verdicts
    from replyguard_detector.files.writing import WRITERS

    # Importing the server's settings for this one value would double the time to the first verdict.
    model = {**dotenv_values(".env", encoding="utf-8-sig"), **os.environ}.get("REPLYGUARD_MODEL") or None
    at_terminal = output is None and sys.stdout.isatty()
    file_format = file_format or format_for(output, WRITERS, "table" if at_terminal else "jsonl")
    with open_comments(file, text_column, encoding) as comments:
        if not len(comments):
            click.echo("The file holds no comments.", err=True)
        score = partial(Detector(model).score, sensitivity=Sensitivity(sensitivity))
        scored = comments.scored(score)
        if not at_terminal:
            scored = progress_bar(scored, total=len(comments))
        if file_format == "table":
            pieces = as_table((record.text, verdict) for record, verdict in scored)
        else:
            results = Results(comments.columns)
            pieces = write_verdicts((results.row(*pair) for pair in scored), results.columns, file_format)
        write_results(pieces, file_format, output)
