"""A verdict's language, spam, target and scores reach every output, whichever model gives them."""

import csv
import io
import json
from dataclasses import replace

import openpyxl
import pytest
from click.testing import CliRunner
from sqlalchemy import select

from replyguard.commands import export, score
from replyguard_detector import Detector, Target
from replyguard_detector.verdict import SCORE_NAMES
from replyguard_server.database import db
from replyguard_server.scoring.scorer import score_channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.transfer.importing import import_comments
from tests.detector.files.reading import opened

TEXT = "You stupid fucking idiot, buy my coins"
SCORES = dict(zip(SCORE_NAMES, [0.9, 0.1, 0.2, 0.3, 0.8, 0.7], strict=True))
DETAILS = {"language": "en", "spam": True, "target": Target.PARTICIPANT, "scores": SCORES}
COLUMNS = {f"{name}_score": score for name, score in SCORES.items()}


@pytest.fixture(autouse=True)
def chosen_details(monkeypatch):
    real = Detector.score
    monkeypatch.setattr(
        Detector,
        "score",
        lambda *given, **options: [replace(verdict, **DETAILS) for verdict in real(*given, **options)],
    )


@pytest.fixture
def run(home):
    """In this process, where the details are chosen."""

    def run(module, *arguments, stdin=TEXT):
        given = ["-"] * (module is score) + list(map(str, arguments))
        runner = CliRunner(env={"REPLYGUARD_HOME": str(home), "COLUMNS": "160"}, catch_exceptions=False)
        return runner.invoke(module.command, given, input=stdin).stdout

    return run


def store(app):
    with app.app_context(), opened(TEXT, "a.txt") as comments:
        score_channel(import_comments(comments, "a.txt").collection.id)


def details(verdict):
    return {key: verdict[key] for key in DETAILS}


def test_they_are_stored(any_app):
    store(any_app)
    with any_app.app_context():
        assert details(db.session.scalars(select(StoredComment)).one().verdict().as_dict()) == DETAILS


@pytest.mark.parametrize("command", [score, export], ids=["score", "export"])
def test_every_format_has_them_and_tables_give_each_score_a_column(app, run, command, tmp_path):
    store(app)
    line = json.loads(run(command))
    assert details(line) == DETAILS
    assert not line.keys() & COLUMNS.keys()

    [row] = csv.DictReader(io.StringIO(run(command, "--format", "csv")))
    assert list(row)[-9:] == ["language", "spam", "target", *COLUMNS]
    assert list(row.values())[-9:] == ["en", "true", "participant", *map(str, SCORES.values())]

    run(command, "--output", tmp_path / "out.xlsx")
    names, cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert dict(zip(names[-6:], cells[-6:], strict=True)) == COLUMNS


def test_the_table_says_spam_and_an_input_column_is_not_overwritten(run):
    table = run(score, "--format", "table")
    assert table.splitlines()[1].startswith("abusive, spam")
    assert "participant  en" in table
    printed = run(score, "--format", "csv", stdin="text,target,spam_score\nHi,mine,5\n")
    [row] = csv.DictReader(io.StringIO(printed))
    assert (row["input_target"], row["input_spam_score"], row["spam_score"]) == ("mine", "5", "0.7")


def test_the_api_gives_and_documents_them(app):
    client = app.test_client()
    [result] = client.post("/api/v1/score", json={"comments": [{"text": TEXT}]}).json["results"]
    assert details(result) == DETAILS
    schemas = client.get("/api/v1/openapi.json").json["components"]["schemas"]
    assert schemas["Verdict"]["properties"].keys() == result.keys()
    assert "outsider" in json.dumps(schemas["Target"])
