import csv
import io

import pytest

from tests.dashboard.browsing import check_page
from tests.detector.files.reading import texts

FILE = "Comment;Author\n=café <b>one</b>;@otter\nsecond;@finch\n"


def upload(client, content, **form):
    return client.post("/import", data={"file": (io.BytesIO(content), "june.csv"), **form})


def test_an_owner_uploads_a_file_and_downloads_it_again(page):
    page.goto("/import")
    check_page(page)
    page.get_by_label("File").set_input_files(
        {"name": "june.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")}
    )
    page.get_by_role("button", name="Import").click()
    page.get_by_text("Imported 2 comments").wait_for()

    page.goto("/channels/1/export")
    check_page(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    assert sorted(texts(download.value.path().read_bytes())) == ["=café <b>one</b>", "second"]


def test_the_upload_asks_for_the_encoding_and_the_column_and_keeps_the_file(page):
    content = "Yazar;Yorum;Date\nAyşe;<b>Merhaba</b>;2 years ago\nAli;Selam;\n".encode("cp1254")
    page.goto("/import")
    page.get_by_label("File").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    for choice in ("Ayşe", "<b>Merhaba</b>"):
        page.get_by_role("button", name="Import").click()
        page.get_by_role("radio", name=choice).check()
    check_page(page)
    page.get_by_role("button", name="Import").click()
    page.get_by_text("Imported 2 comments").wait_for()

    page.goto("/channels/1/review?tab=all")
    page.get_by_text("“2 years ago” in the file").wait_for()
    page.get_by_text("no date").wait_for()


def test_a_download_holds_what_the_filter_matches_as_text(owner):
    upload(owner, FILE.encode())
    response = owner.get("/channels/1/export?format=csv&author=@otter")
    [row] = csv.DictReader(io.StringIO(response.data.decode("utf-8-sig")))
    assert row["text"] == "'=café <b>one</b>"


@pytest.mark.parametrize(
    ("content", "message"), [(b"id,words\n1,hi", "under “Text column”"), (b"text\n", "holds no comments")]
)
def test_a_file_that_cannot_be_read_is_explained(owner, content, message):
    response = upload(owner, content)
    assert response.status_code == 400
    assert message in response.text


def test_what_was_skipped_or_guessed_is_said(owner):
    response = upload(owner, "June\n\nid,text\n1,Świetny film\n".encode("cp1250"))
    shown = owner.get(response.location).text
    assert "read as cp1250" in shown
    assert "above the header in row 3" in shown


def test_an_oversized_upload_is_refused_before_it_is_read(owner):
    response = owner.post(
        "/import",
        content_type="multipart/form-data; boundary=x",
        environ_overrides={"CONTENT_LENGTH": "60000000"},
    )
    assert response.status_code == 413
