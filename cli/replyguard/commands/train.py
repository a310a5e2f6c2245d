from functools import partial
from pathlib import Path

import click

from replyguard.options import FOLDER, data_sets
from replyguard_research.extras import needs_extra


@click.command()
@data_sets
@click.option("--out", required=True, type=FOLDER, help="Model folder to write.")
@click.option("--work", type=FOLDER, help="Folder for checkpoints. Default: beside OUT.")
@click.option(
    "--base",
    default="sentence-transformers/all-MiniLM-L6-v2",
    help="Pretrained BERT encoder: a Hugging Face name or a folder.",
)
@click.option(
    "--teacher",
    default="FacebookAI/roberta-base",
    help="A larger pretrained encoder, which labels comments for the first and is not shipped.",
)
@click.option(
    "--share",
    default=1.0,
    type=click.FloatRange(0, 1, min_open=True),
    help="Train on this share of the examples, for a quick trial.",
)
def command(data: Path, out: Path, work: Path | None, base: str, teacher: str, share: float) -> None:
    """Train a model. After an interruption, the same command carries on where it stopped.

    Set REPLYGUARD_MODEL to OUT to use the result.
    """
    with needs_extra("train"):
        from replyguard_research.training.recipe import train

    out = out.resolve()
    work = work or out.with_name(f"{out.name}-work")
    train(data, out, work, base, teacher, share, partial(click.echo, err=True))
    click.echo(out)
