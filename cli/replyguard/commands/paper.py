import os
from importlib.util import find_spec
from pathlib import Path

import click

from replyguard.options import FOLDER
from replyguard_detector.errors import ReplyguardError
from replyguard_research.paper.rows import CLASSIFIERS, SERVED, TASKS, Row, choose_rows

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--data", required=True, type=FOLDER, help="Folder with set1_abusive.csv and set1_nonabusive.csv."
)
@click.option("--glove", type=FILE, help="GloVe vectors as text, for the networks.")
@click.option("--encoder", type=FILE, help="english-public.pt from `replyguard train`, for our own rows.")
@click.option("--lexicon", type=FILE, help="Abusive words with weights. Default: the detector weighs them.")
@click.option("--task", "tasks", multiple=True, type=click.Choice(TASKS, False), help="Run only this task.")
@click.option(
    "--classifier",
    "classifiers",
    multiple=True,
    type=click.Choice(CLASSIFIERS, False),
    help="Run only this one. Repeatable.",
)
@click.option("--format", "file_format", default="table", type=click.Choice(["table", "csv"]))
@click.option("--out", default="paper-results", type=FOLDER, help="Folder for the report and finished rows.")
@click.option(
    "--save-model", type=FOLDER, help="Instead, train adaboost or cnn-attention into this model folder."
)
@click.option(
    "--jobs", type=click.IntRange(1), help="Processes for the n-gram rows. Default: one for each core."
)
def command(
    data: Path,
    glove: Path | None,
    encoder: Path | None,
    lexicon: Path | None,
    tasks: tuple[str, ...],
    classifiers: tuple[str, ...],
    file_format: str,
    out: Path,
    save_model: Path | None,
    jobs: int | None,
) -> None:
    """Run the benchmark of Ashraf, Zubiaga and Gelbukh (2021).

    Prints the results and writes an HTML report. A second run carries on from the finished rows.
    """
    if not all(map(find_spec, ["keras_self_attention", "nltk", "pandas", "sklearn", "tensorflow"])):
        raise ReplyguardError(
            "The benchmark's libraries are missing. In the Replyguard folder, run `uv sync --extra paper`."
        )
    if save_model:
        classifiers = classifiers or (SERVED[0],)
        if len(classifiers) > 1 or classifiers[0] not in SERVED:
            raise ReplyguardError(f"--save-model takes one --classifier: {' or '.join(SERVED)}.")
    rows = choose_rows(tasks, classifiers)
    if not rows:
        raise ReplyguardError("ours-bounded has no topic row. Give --task abuse.")
    rows, notes = _runnable(rows, glove, encoder, by_name=bool(classifiers))
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

    from replyguard_research.datasets.caaldyc import read_dataset
    from replyguard_research.paper import export
    from replyguard_research.paper.benchmark import Benchmark
    from replyguard_research.paper.classifiers.glove import Glove
    from replyguard_research.paper.report.abusive_words import read_lexicon
    from replyguard_research.paper.report.measures import as_text, results_table
    from replyguard_research.paper.report.page import render_report

    dataset = read_dataset(data)
    weights = read_lexicon(lexicon) if lexicon else None
    benchmark = Benchmark(
        dataset, out / "rows", Glove(dataset, glove) if glove else None, encoder, jobs or -1
    )
    if save_model:
        export.save_model(benchmark, classifiers[0], save_model)
        click.echo(f"Saved the model. Serve it with REPLYGUARD_MODEL={save_model.resolve()}")
        return
    for note in notes:
        click.echo(note, err=True)
    click.echo(as_text(results_table(benchmark.run(rows), dataset), file_format), nl=False)
    report = out / "report.html"
    report.write_text(render_report(benchmark.finished(), dataset, weights), "utf-8")
    click.echo(f"Report: {report}", err=True)


def _runnable(
    rows: list[Row], glove: Path | None, encoder: Path | None, by_name: bool
) -> tuple[list[Row], list[str]]:
    """The rows that can run, and how to get the rest. A row that was asked for by name must run."""
    obstacles = {}
    for row in rows:
        if row.needs_glove and not glove:
            obstacles[row] = "The GloVe rows need word vectors: give --glove FILE."
        elif row.is_ours and not (encoder and find_spec("torch") and find_spec("transformers")):
            obstacles[row] = (
                "Our own rows need PyTorch (`uv sync --extra paper --extra train`) and "
                "--encoder WORK/english-public.pt, which `replyguard train --work WORK` writes."
            )
    notes = list(dict.fromkeys(obstacles.values()))
    if notes and by_name:
        raise ReplyguardError(" ".join(notes))
    return [row for row in rows if row not in obstacles], notes
