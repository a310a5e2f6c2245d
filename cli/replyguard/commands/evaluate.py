from functools import partial
from pathlib import Path

import click

from replyguard import options
from replyguard.options import FOLDER
from replyguard_research.extras import needs_extra


@click.command()
@options.labels
@options.text_column
@options.encoding
@options.label_column
@options.data_sets
@click.option(
    "--model", envvar="REPLYGUARD_MODEL", help="paper, or a model folder. Default: the packaged model."
)
@click.option("--peers/--no-peers", default=True, help="Also measure toxic-bert and alt-profanity-check.")
@click.option(
    "--cache",
    type=FOLDER,
    help="Folder that keeps toxic-bert's scores. Default: the user's cache folder.",
)
@click.option("--limit", type=click.IntRange(1), help="Use at most this many comments of each set.")
def command(
    labels: str | None,
    text_column: str | None,
    encoding: str | None,
    label_column: str,
    data: Path,
    model: str | None,
    peers: bool,
    cache: Path | None,
    limit: int | None,
) -> None:
    """Measure a model on your own labels or on the public data sets, and print a Markdown table."""
    options.require_one_source("peers", "cache", "limit")
    if labels is not None:
        from replyguard.own_labels import evaluate_on, read_labelled

        click.echo(evaluate_on(read_labelled(labels, text_column, encoding, label_column), model))
        return

    from platformdirs import user_cache_path

    with needs_extra("train"):
        from replyguard_research.evaluation.baselines import load_baselines
        from replyguard_research.evaluation.report import evaluate

        baselines = load_baselines(cache or user_cache_path("replyguard")) if peers else {}
        click.echo(evaluate(data, model, baselines, limit, partial(click.echo, err=True)))
