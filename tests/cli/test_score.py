import csv
import io
import json
import subprocess
import sys

import openpyxl
import pytest
from click.testing import CliRunner

from replyguard.commands import evaluate, import_, score, train
from replyguard_detector import Comment, Detector
from replyguard_detector.errors import ReplyguardError
from tests.cli.outcomes import failure, json_lines

THREAD = [
    {"id": "b", "text": "You are a stupid fucking idiot", "parent_id": "a"},
    {"id": "a", "text": "Thank you, this was lovely", "video_title": "Fixing a bike"},
    {"text": "half an emoji \ud83d and a \0"},
]
LINES = "".join(f"{json.dumps(comment)}\n" for comment in THREAD)
FORMULAS = ["=1+1", "+1", "-2", "@SUM(A1)"]


def test_the_command_the_library_and_the_api_give_the_same_verdicts(replyguard, app):
    library = [verdict.as_dict() for verdict in Detector().score([Comment(**given) for given in THREAD])]
    expected = json.loads(json.dumps(library))
    assert [verdict["abusive"] for verdict in expected] == [True, False, False]
    printed = json_lines(replyguard("score", "-", stdin=LINES))
    assert printed == [given | verdict for given, verdict in zip(THREAD, expected, strict=True)]
    assert app.test_client().post("/api/v1/score", json={"comments": THREAD}).json == {"results": expected}


def test_other_columns_are_kept_and_a_clash_gets_a_prefix(replyguard, home):
    [row] = json_lines(replyguard("score", "-", stdin="Comment;score;likes\nNice work;007;NA\n"))
    assert (row["Comment"], row["input_score"], row["likes"], row["abusive"]) == (
        "Nice work",
        "007",
        "NA",
        False,
    )
    assert list(home.iterdir()) == []


def test_formulas_stay_text_in_csv_and_xlsx(replyguard, tmp_path):
    printed = replyguard("score", "-", "--format", "csv", stdin="\n".join(FORMULAS)).stdout
    assert [row["text"] for row in csv.DictReader(io.StringIO(printed))] == [f"'{text}" for text in FORMULAS]
    replyguard("score", "-", "--output", tmp_path / "out.xlsx", stdin="\n".join(FORMULAS))
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


def run_here(module, *arguments, stdin=""):
    return CliRunner(catch_exceptions=False).invoke(module.command, list(map(str, arguments)), input=stdin)


def test_a_workbook_rounds_and_cuts_nothing(tmp_path):
    out = tmp_path / "out.xlsx"
    run_here(score, "-", "-o", out, stdin='{"text": "hi", "user_id": 1234567890123456789, "likes": 3}')
    with pytest.raises(ReplyguardError, match="'text' of row 2 is longer than the 32,767"):
        run_here(score, "-", "-o", out, stdin="a " * 17_000)
    assert list(openpyxl.load_workbook(out).active.values)[1][1:4] == ("hi", "1234567890123456789", 3)


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(ReplyguardError, match=r"Cannot write \.parquet files"):
        run_here(score, "-", "-o", tmp_path / "c.parquet", stdin="hi")
    assert list(tmp_path.iterdir()) == []


def test_every_command_that_reads_a_file_takes_its_encoding(tmp_path):
    content = "text,label\nAyşe,0\n".encode("cp1254")
    printed = run_here(score, "-", "--encoding", "cp1254", stdin=content).stdout
    assert json.loads(printed)["text"] == "Ayşe"
    for command in [(import_, "-"), (evaluate, "--labels", "-"), (train, "--labels", "-", "--out", tmp_path)]:
        with pytest.raises(ReplyguardError, match="Line 2 is not ascii text"):
            run_here(*command, "--encoding", "ascii", stdin=content)


def test_what_was_skipped_is_said_beside_the_results():
    result = run_here(score, "-", stdin="Export of June\nid,text\n1,hi\n")
    assert result.stderr == "The rows above the header in row 2 were skipped.\n"
    assert json.loads(result.stdout)["text"] == "hi"
    assert run_here(score, "-", stdin="").stderr == "The file holds no comments.\n"


def test_the_table_lets_no_comment_steer_the_terminal(replyguard):
    printed = replyguard("score", "-", "--format", "table", stdin="stupid idiot\x1b[2J").stdout
    assert printed.splitlines()[1].startswith("abusive")
    assert "\x1b" not in printed


def test_bad_input_gets_one_line_and_no_partial_output(replyguard):
    assert "Line 4 is not valid JSON" in failure(replyguard("score", "-", stdin=LINES + '{"text": '))
    assert "Cannot read nowhere.csv" in failure(replyguard("score", "nowhere.csv"))
    assert "nowhere" in failure(replyguard("score", "-", stdin="hi", model="nowhere"))


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "replyguard", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"flask", "numpy", "onnxruntime", "pydantic", "sqlalchemy"}
