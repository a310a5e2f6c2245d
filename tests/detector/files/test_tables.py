import csv
import gzip
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector.files.limits import FileError
from tests.detector.files.reading import notes, records, texts

COMMENTS = [
    "Schöne Grüße, it\u2019s a café",
    'She said "no"; twice',
    "two\nlines",
    "NA",
    "null",
    "007",
    "=1+1",
]
TABLE = [["id", "Comment Text", "likes"], *([f"c{n}", text, "3"] for n, text in enumerate(COMMENTS))]


def as_csv(table=TABLE, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(table)
    return buffer.getvalue()


def as_xlsx(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"strings_to_formulas": False}) as workbook:
        for name, table in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(table):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


SAVED = {
    "clean.csv": as_csv(),
    "semicolons.csv": as_csv(delimiter=";"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "excel-utf8.CSV": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv(delimiter=";").encode("cp1252"),
    "unicode-text.txt": as_csv(delimiter="\t").encode("utf-16"),
    "old-mac.csv": as_csv(lineterminator="\n").replace("\n", "\r"),
    "sep-line.csv": "sep=;\n" + as_csv(delimiter=";"),
    "titled.csv": as_csv([["Comments"], ["Exported", "today"], [], *TABLE]),
    "gaps.csv": as_csv([TABLE[0], [], ["", "", ""], *TABLE[1:], ["Total", "", "21"], []]),
    "one-column.csv": as_csv([row[1:2] for row in TABLE]),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "-": as_csv(),
    "book.xlsx": as_xlsx(Notes=[["Comments"], ["are on the next sheet"]], Data=[["Export"], [], *TABLE]),
    "two-sheets.xlsx": as_xlsx(First=TABLE[:3], Second=[TABLE[0], *TABLE[3:]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(name):
    assert texts(SAVED[name], name) == COMMENTS


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff\0"), min_size=1), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_any_text_survives_a_table(comments, delimiter, encoding):
    table = [["id", "text"], *([f"c{n}", text] for n, text in enumerate(comments))]
    assert texts(as_csv(table, delimiter=delimiter).encode(encoding)) == comments


def test_the_encoding_is_found_after_a_long_plain_start():
    content = "text\n" + "nice video\n" * 30_000 + "it\u2019s a café, très bien\n"
    for encoding in ("utf-8", "cp1252"):
        assert texts(content.encode(encoding))[-1] == "it\u2019s a café, très bien"


def test_plain_text_is_one_comment_a_line():
    lines = ['"Brave" they said', "like, comment, subscribe", "text", "[music] is too loud"]
    assert texts("\r\n\r\n".join(lines), "notes.txt") == lines


def test_a_single_column_keeps_unquoted_commas():
    assert texts("comment\nwell, well, well\n") == ["well, well, well"]


def test_tsv_without_quoting_keeps_its_quotes():
    assert texts('id\ttext\n1\t"Brave" they said\n2\t"unclosed\n', "a.tsv") == [
        '"Brave" they said',
        '"unclosed',
    ]


def test_the_text_column_can_be_named():
    [record] = records("Feedback,text\nhello,other\n", text_column="feedback")
    assert (record.text, record.fields["text"]) == ("hello", "other")


def test_the_papers_list_of_replies_becomes_replies():
    top, first, second = records('id,comment,replies,title\nt,hi,"[\'one\', ""do n\'t""]",News\n')
    assert top.parent_id is None
    assert [(reply.text, reply.parent_id, reply.video_title) for reply in (first, second)] == [
        ("one", "t", "News"),
        ("do n't", "t", "News"),
    ]


def test_youtube_data_tools_names_its_parent():
    header = "id\treplyCount\tauthorName\ttext\tisReply\tisReplyTo\n"
    _, reply = records(header + "a\t1\t@otter\thi\t0\t\nb\t\t@finch\tho\t1\ta\n", "videoinfo_comments.tab")
    assert (reply.id, reply.parent_id, reply.author) == ("b", "a", "@finch")


@pytest.mark.parametrize("header", ["text,likes,by", "comments,likes,by", "comment,,by"])
@pytest.mark.parametrize("row", ["Comment,0,User", "Comment,Date,User"])
def test_a_comment_that_looks_like_a_header_is_a_comment(header, row):
    assert texts(f"{header}\nfirst,3,Ann\n{row}\nlast,1,Bo\n") == ["first", "Comment", "last"]


def test_a_separator_may_end_every_row():
    assert texts("id,text,by\n1,one,Ann,\n2,two,Bo,\n") == ["one", "two"]


def test_every_sheet_is_read_or_named():
    book = as_xlsx(
        One=[["author", "comment"], ["a", "first"]], Two=[["comment"], ["second"]], Sums=[["likes"], [3]]
    )
    assert texts(book) == ["first", "second"]
    assert notes(book) == "The sheet 'Sums' has no column of comments, and was skipped."


def test_a_comment_that_a_program_took_for_a_formula_is_read_as_typed():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["id", "text"], [1, "=) you idiot"], [2, "0"]]:
        book.active.append(row)
    book.save(saved)
    assert texts(saved.getvalue()) == ["=) you idiot", "0"]


def test_skipped_rows_are_named():
    assert notes(SAVED["clean.csv"]) == ""
    assert "above the header in row 4" in notes(SAVED["titled.csv"])
    assert "Row 11 holds no comment" in notes(SAVED["gaps.csv"])
    assert texts(as_csv() * 2) == COMMENTS * 2
    assert "Row 9 repeats the header" in notes(as_csv() * 2)


@pytest.mark.parametrize("missing", ["NA", "<NA>", "#N/A", "\\N", "0", "-1", "1"])
@pytest.mark.parametrize("parent", ["replyToCid", "Parent ID"])
def test_a_top_comment_has_no_parent_however_that_is_written(parent, missing):
    found = records(f"id,text,{parent},Name (click to view profile)\n1,a,{missing},Ann\n2,b,1,Bo\n")
    assert [(record.parent_id, record.author) for record in found] == [(None, "Ann"), ("1", "Bo")]


def test_a_file_that_counts_from_zero_keeps_that_parent():
    assert records("id,text,parent\n0,a,\n1,b,0\n")[1].parent_id == "0"


def test_takeouts_live_chat_is_read_in_any_language():
    row = ["a", "UC1", "2024-01-01T00:00:00+00:00", '{"text":"x "},{"text":"y"}']
    [chat] = records(
        as_csv([["Live Chat ID", "Channel ID", "Live Chat Create Timestamp", "Live Chat Text"], row])
    )
    assert (chat.id, chat.author_id, chat.time, chat.text) == (*row[:3], "x y")
    assert texts(as_csv([["ID", "Kanal", "Zeit", "Chattext"], row]), text_column="Chattext") == ["x y"]


def test_takeout_segments_are_joined():
    table = [
        ["Comment ID", "Comment Create Timestamp", "Comment Text"],
        ["a", "", '{"text":"x "},{"text":"y"}'],
    ]
    assert texts(as_csv(table)) == ["x y"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,words\n1,hi\n", "no column .*'words'.*--text-column"),
        ("text,comment\na,b\n", "Row 1: both 'text' and 'comment'"),
        ("text,text\na,b\n", "two columns are named 'text'. Rename one"),
        ("%PDF-1.4\n1 0 obj\n", "This is a PDF"),
        ("{\\rtf1\\ansi\nyou idiot}", "RTF"),
        ("\n<!DOCTYPE html>\n<p>Sign in</p>", "HTML"),
        ("id,text\n1,ok\n2,well, well\n", "Row 3 has 3 cells"),
        ('id,text\n1,ok\n2,"never closed\n3,lost\n', "Row 3 cannot be read"),
        ("id,text,note\n1,ok,\n2,Well, you are a worthless idiot,\n", "Row 3 has 4 cells"),
        ("id,text,note\n2,Well,you idiot,\n", "Row 2 has 4 cells"),
        ("author,text,note\na,ok,\nDoe,John,hi,\nb,ok,\n", "Row 3 has 4 cells"),
        ("id,text,note\n1,ok\n2,Well, you idiot\n", "Row 3: The comment may go on"),
        ("Nice,3,Ann\nComment,0,User\n", "no column"),
        ("id,text\n1,broken\nline\n", "Row 3 has 1 cell "),
        ('id,comment,replies\n1,hi,"[\'cut"\n', "Row 2: The list of replies"),
        ("text\n" + "a" * 100_001, "Row 2: The comment is over"),
        (gzip.compress(b"text\nhi\n" * 50)[:-12], "damaged or cut short"),
        (as_xlsx(Data=TABLE)[:300], "damaged workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "Line 1 is not .* text"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_broken_or_ambiguous_table_is_refused_with_its_cause(content, message):
    with pytest.raises(FileError, match=message):
        records(content)


def test_archives_that_expand_hugely_are_refused():
    block = b"a" * 2**24
    with pytest.raises(FileError, match="expands to more than"):
        records(gzip.compress(block) * 17, "comments.csv.gz")
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"a")
        archive.getinfo("xl/sharedStrings.xml").file_size = 2**31
    with pytest.raises(FileError, match="expands to more than"):
        records(workbook.getvalue(), "comments.xlsx")
