from functools import partial
from pathlib import Path

import click

from replyguard import options
from replyguard.options import FOLDER
from replyguard_research.extras import needs_extra
from replyguard_research.training.pinned_models import ENGLISH, MULTILINGUAL


@click.command()
@options.labels
@options.text_column
@options.encoding
@options.label_column
@options.data_sets
@click.option("--out", required=True, type=FOLDER, help="Model folder to write.")
@click.option("--work", type=FOLDER, help="Folder for checkpoints. Default: beside OUT.")
@click.option(
    "--english",
    default=ENGLISH,
    help="English BERT encoder: NAME@REVISION on Hugging Face, a folder, or a model of Replyguard 0.1.",
)
@click.option(
    "--multilingual", default=MULTILINGUAL, help="The same for the other languages, with a Unigram tokenizer."
)
@click.option(
    "--share",
    default=1.0,
    type=click.FloatRange(0, 1, min_open=True),
    help="Train on this share of the examples, for a quick trial.",
)
def command(
    labels: str | None,
    text_column: str | None,
    encoding: str | None,
    label_column: str,
    data: Path,
    out: Path,
    work: Path | None,
    english: str,
    multilingual: str,
    share: float,
) -> None:
    """Adapt the packaged model to your own labels, or train a new one on the public data sets.

    After an interruption, training on --data carries on where it stopped. Set REPLYGUARD_MODEL to OUT to
    use the result.
    """
    options.require_one_source("work", "english", "multilingual", "share")
    if labels is not None:
        from replyguard.own_labels import read_labelled, train_on

        click.echo(train_on(read_labelled(labels, text_column, encoding, label_column), out.resolve()))
        return

    with needs_extra("train"):
        from replyguard_research.training.recipe import Run, train

    out = out.resolve()
    run = Run(
        data,
        work or out.with_name(f"{out.name}-work"),
        {"english": english, "multilingual": multilingual},
        share,
    )
    train(run, out, partial(click.echo, err=True))
    click.echo(out)
