from functools import partial
from pathlib import Path

import click

from replyguard.options import FOLDER, data_sets
from replyguard_research.extras import needs_extra


@click.command()
@data_sets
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
def command(data: Path, model: str | None, peers: bool, cache: Path | None, limit: int | None) -> None:
    """Measure a model on data left out of its training, and print a Markdown table."""
    from platformdirs import user_cache_path

    with needs_extra("train"):
        from replyguard_research.evaluation.baselines import load_baselines
        from replyguard_research.evaluation.report import evaluate

        baselines = load_baselines(cache or user_cache_path("replyguard")) if peers else {}
        click.echo(evaluate(data, model, baselines, limit, partial(click.echo, err=True)))
