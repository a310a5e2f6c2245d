import json

import pytest
from sqlalchemy import select

from replyguard_detector.files.results import VERDICT_KEYS, write_verdicts
from replyguard_detector.files.writing import WRITERS, as_xlsx
from replyguard_server.database import db
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.transfer.exporting import EXPORT_COLUMNS, export_rows
from replyguard_server.transfer.importing import import_comments
from tests.cli.outcomes import failure, json_lines
from tests.detector.files.reading import opened, texts

FILE = """id,text,parent_id,author,video_id
c,=you stupid fucking idiot,b,@badger,v
b,I agree,a,@finch,v
a,Lovely video,,@otter,v
d,Where is my parent,gone,@heron,v
"""


def test_an_imported_file_exports_with_the_verdicts_of_score(replyguard, tmp_path):
    (path := tmp_path / "june.csv").write_text(FILE)
    assert "Imported 4 comments into the collection 'june'" in replyguard("import", path).stdout
    exported = {row["id"]: row for row in json_lines(replyguard("export"))}
    assert {key: row["parent_id"] for key, row in exported.items()} == {
        "a": None,
        "b": "a",
        "c": "a",
        "d": "gone",
    }
    assert {(row["video_id"], row["source"]) for row in exported.values()} == {("v", "import")}
    for scored in json_lines(replyguard("score", path)):
        same = ["text", *(key for key in VERDICT_KEYS if key != "score" or scored["id"] != "c")]
        assert [exported[scored["id"]][key] for key in same] == [scored[key] for key in same]

    replyguard("export", "--channel", "june", "--output", tmp_path / "out.xlsx")
    assert sorted(texts((tmp_path / "out.xlsx").read_bytes())) == sorted(texts(FILE))
    assert "Choose from: 'june'" in failure(replyguard("export", "--channel", "july"))


def test_a_broken_file_imports_nothing(replyguard):
    assert "Row 6" in failure(replyguard("import", "-", stdin=FILE + 'e,"cut'))
    assert json_lines(replyguard("export")) == []


@pytest.fixture
def load(any_app):
    def load(content, name="comments.csv"):
        with opened(content, name) as comments:
            imported = import_comments(comments, name)
        return imported.collection.title, imported.added

    with any_app.app_context():
        yield load


def test_importing_again_doubles_nothing_even_without_ids_or_under_another_name(load):
    assert load("first\nfirst\nnul \0", "a.txt") == ("a", 3)
    assert load("first\nfirst\nnul \0", "a (1).txt") == ("a", 0)
    assert load("newer\nfirst\nfirst\nnul \0", "a.txt") == ("a", 1)


def test_another_file_with_the_same_name_and_ids_overwrites_nothing(load):
    assert load("id,text\n1,first\n2,mine\n") == ("comments", 2)
    assert load("id,text\n1,first\n2,yours\n2,theirs\n2,yours\n") == ("comments #2", 3)
    stored = db.session.scalars(select(StoredComment.text))
    assert sorted(stored) == ["first", "first", "mine", "theirs", "yours"]


def test_one_shared_comment_does_not_make_two_files_one(load):
    assert load("text\nFirst!\nmine\n") == ("comments", 2)
    assert load("text\nFirst!\nyours\ntheirs\n") == ("comments #2", 3)
    assert load("text\nFirst!\nyours\ntheirs\nnew\n") == ("comments #2", 1)
    assert load("text\none\n", "Episode #12.csv") == ("Episode #12", 1)
    assert load("text\none\ntwo\n", "Episode #12.csv") == ("Episode #12", 1)
    assert load(f"id,text\n{'a' * 20},a\n{'b' * 20},b\n", "latest.csv") == ("latest", 2)
    assert load(f"id,text\n{'b' * 20},b\n{'c' * 20},c\n", "latest.csv") == ("latest", 1)


def test_an_export_in_any_format_imports_as_what_is_there_already(load):
    given = [
        {"id": "-a", "text": "=1\r\n2", "author": "@otter", "date": "2 years ago", "votes": "1.2K"},
        {"text": "'=quoted", "date": "15 marca 2024", "likes": "1,024"},
        {"text": "<r>no markup</r>", "parent_id": "-a"},
    ]
    assert load(json.dumps(given), "a.json") == ("a", 3)
    rows = list(export_rows(db.session.scalars(select(Channel)).one(), select(StoredComment)))
    assert {row["text"][0]: (row["published_at"], row["time_as_written"], row["likes"]) for row in rows} == {
        "=": (None, "2 years ago", 1200),
        "'": ("2024-03-15T00:00:00+00:00", None, 1024),
        "<": (None, None, 0),
    }
    for name in WRITERS:
        assert load(b"".join(write_verdicts(rows, EXPORT_COLUMNS, name)), f"out.{name}") == ("a", 0)


def test_a_long_workbook_goes_on_over_further_sheets(monkeypatch):
    monkeypatch.setattr("replyguard_detector.files.writing.SHEET_ROWS", 2)
    rows = [{"id": number, "text": f"bell \a {number}"} for number in range(5)]
    assert texts(b"".join(as_xlsx(rows, ["id", "text"]))) == [row["text"] for row in rows]


def test_an_import_keeps_likes_and_names_those_that_it_cannot_read(app):
    read = {"7": 7, "1.1K": 1100, "": 0, "NA": 0, "7.00E+02": 700, "1 like": 1, "1.400,00": 1400, "3.0": 3}
    unread = ["many", "-1", "9" * 400, "1.5", "1,2 mil"]
    table = "text;votes\n" + "".join(f"hi;{likes}\n" for likes in [*read, *unread])
    with app.app_context(), opened(table) as comments:
        summary = import_comments(comments, "likes.csv").summary
        stored = db.session.scalars(select(StoredComment.likes)).all()
    assert sorted(stored) == sorted([*read.values(), *[0] * len(unread)])
    assert summary.endswith("Likes that cannot be read are stored as 0: 5. Row 10 has 'many'.")
