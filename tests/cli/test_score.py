import csv
import io
import json
import subprocess
import sys

import openpyxl

from replyguard_detector import Comment, Detector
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
