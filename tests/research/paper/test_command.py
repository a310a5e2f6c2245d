import csv
import io
import shutil
import sys

import pytest

from replyguard_research.paper.rows import NGRAM_CLASSIFIERS, choose_rows
from tests.research.paper.sample import write_vectors

HEADER = "task,classifier,context,accuracy,precision,recall,f1,paper_f1"


def rows_of(result):
    assert result.exit_code == 0, result.output
    return {
        (row["task"], row["classifier"], row["context"]): row
        for row in csv.DictReader(io.StringIO(result.stdout))
    }


def test_the_paper_has_56_rows():
    assert sum(not row.is_ours and not row.within for row in choose_rows([], [])) == 56


def test_without_glove_the_eight_classifiers_run_and_the_report_works_offline(paper, tmp_path, browser):
    result = paper("--task", "abuse", "--format", "csv")
    rows = rows_of(result)
    assert result.stdout.startswith(HEADER)
    assert [classifier for _, classifier, _ in rows] == NGRAM_CLASSIFIERS * 2
    assert all(float(row["f1"]) > 80 for row in rows.values())
    assert rows["abuse", "adaboost", "replies"]["paper_f1"] == "91.96"
    assert float(rows["abuse", "lr", "comment"]["swap_flagged"]) == 0
    assert float(rows["abuse", "lr", "replies"]["swap_flagged"]) > 80
    assert result.stderr.count("--glove FILE") == result.stderr.count("--encoder") == 1

    topics = rows_of(
        paper("--task", "topic", "--classifier", "svm", "--classifier", "mlp", "--format", "csv")
    )
    assert len(topics) == 4
    assert all(
        float(row["f1"]) > 80 and row["by_video_f1"] and not row["swap_flagged"] for row in topics.values()
    )

    with browser.new_context(offline=True) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        page.goto((tmp_path / "out/report.html").as_uri())
        titles = [title.split(".")[0] for title in page.locator("h3").all_text_contents()]
        assert {f"Table {number}" for number in (3, 4, 5, 8, 9, 10, 11, 12, 13)} <= set(titles)
        assert page.locator(".js-plotly-plot").count() == page.locator(".plotly-graph-div").count() >= 6
        assert "moron" in page.locator("details").text_content()
        assert not errors


def test_a_second_run_reuses_finished_rows_unless_the_data_changed(paper, sample, tmp_path):
    arguments = "--task", "abuse", "--classifier", "nb"
    first, second = paper(*arguments), paper(*arguments)
    assert "abuse nb replies" in first.stderr
    assert "abuse nb replies" not in second.stderr
    assert first.stdout == second.stdout
    assert first.stdout.split()[:8] == HEADER.split(",")

    file = shutil.copytree(sample, tmp_path / "edited") / "set1_abusive.csv"
    file.write_text(file.read_text().replace("moron", "lovely", 1))
    assert "abuse nb replies" in paper(*arguments, data=file.parent).stderr


def test_rows_made_from_other_vectors_are_not_reused(dataset, vectors, tmp_path):
    from replyguard_research.paper.benchmark import Benchmark
    from replyguard_research.paper.classifiers.glove import Glove

    rows = choose_rows([], ["glove-svm"])
    Benchmark(dataset, tmp_path, Glove(dataset, vectors)).run(rows)
    assert list(Benchmark(dataset, tmp_path, Glove(dataset, vectors)).finished()) == rows
    assert not Benchmark(
        dataset, tmp_path, Glove(dataset, write_vectors(tmp_path / "other.txt", 1))
    ).finished()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--classifier", "cnn"], "give --glove FILE"),
        (["--classifier", "ours"], "--encoder"),
        (["--classifier", "nb", "--save-model", "anywhere"], "adaboost or cnn-attention"),
        (["--data", "nowhere"], "set1_abusive.csv is missing"),
    ],
)
def test_what_cannot_run_is_explained_in_one_line(paper, arguments, cause):
    result = paper(*arguments)
    assert result.exit_code == 1
    assert [cause in line for line in result.stderr.splitlines()] == [True]


def test_without_the_extra_one_line_says_how_to_install_it(paper, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    result = paper()
    assert result.exit_code == 1
    assert ["--extra paper" in line for line in result.stderr.splitlines()] == [True]
