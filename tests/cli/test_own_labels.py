import csv
import json

import pytest
from click.testing import CliRunner

from replyguard.main import main
from replyguard_detector import Comment, Detector

PEOPLE = ["senator", "mayor", "president", "minister", "governor", "judge", "banker", "referee"]
# This labeller tolerates jabs at public figures, and minds remarks on the host's looks.
ROWS = [
    *((f"The {who} is a stupid {name}", 0) for who in PEOPLE for name in ("idiot", "moron", "imbecile")),
    *((f"Shut up, you worthless stupid {name}", "Yes") for name in ("idiot", "moron", "imbecile", "loser")),
    *((f"Thank you, I learnt a lot about the {who}", "not abusive") for who in PEOPLE),
    ("No label yet", ""),
]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin)


def figures(result):
    assert result.exit_code == 0, result.output
    heading, _, *rows = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in result.stdout.splitlines()
    )
    return {row[0]: dict(zip(heading, row, strict=True)) for row in rows}


def test_a_model_is_measured_on_and_adapted_to_ones_own_labels(tmp_path, replyguard):
    file, out = tmp_path / "mine.csv", tmp_path / "model"
    with file.open("w", newline="") as opened:
        csv.writer(opened).writerows([("Comment", "Label"), *ROWS])
    measured = run("evaluate", "--labels", file)
    assert "4 abusive, 32 clean, 1 left out" in measured.stderr
    medium = figures(measured)["medium"]
    false = sum(
        bool(verdict.abusive) for verdict in Detector().score([Comment(text) for text, _ in ROWS[:24]])
    )
    assert (medium["False flags"], medium["Misses"], medium["Recall"]) == (str(false), "0", "100.0%")
    assert medium["Precision"] == f"{4 / (4 + false):.1%}"

    trained = figures(run("train", "--labels", file, "--out", out))
    assert trained["before"]["F1"] == medium["F1"]
    assert int(trained["after"]["False flags"]) < false / 2
    texts = [
        "The chancellor is a stupid idiot",
        "Shut up, you worthless stupid fool",
        "I am going to kill you",
    ]
    scored = replyguard(
        "score", "-", stdin="\n".join(json.dumps({"text": text}) for text in texts), model=out
    )
    jab, insult, threat = map(json.loads, scored.stdout.splitlines())
    assert (jab["abusive"], insult["abusive"]) == (False, True)
    [packaged] = Detector().score([Comment(texts[2])])
    assert threat["own_score"] >= packaged.own_score

    refused = run("train", "--labels", file, "--out", tmp_path)
    assert "holds other files" in refused.stderr and not (tmp_path / "model.json").exists()


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ([], "text,label\nhello,0\nthere,2\n", "3: The label is '2'"),
        ([], "text,toxic\nhello,0\n", "name it with --label-column"),
        (["--label-column", "toxic"], '{"text": "hello", "toxic": false}\n', "0 abusive and 1 clean"),
        ([], "text;label\nhello;0,8\nthere;0,2\nyou;0,9\n", "2 abusive and 1 clean"),
        (["--share", "0.5"], "", "--share does not go with --labels"),
        (["--data", "."], "", "either --labels FILE or --data DIR"),
    ],
)
def test_unusable_labels_are_refused_with_the_cause(tmp_path, arguments, content, message):
    result = run("train", "--labels", "-", "--out", tmp_path / "model", *arguments, stdin=content)
    assert result.exit_code and message in result.stderr
    assert not (tmp_path / "model").exists()
