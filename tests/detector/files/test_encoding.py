import pytest

from replyguard_detector.files.reading import OptionNeededError
from tests.detector.files.reading import notes, texts


def mostly_english(text, encoding):
    return ("id,text\n" + "1,thanks for the nice video\n" * 40 + f"2,{text}\n").encode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Świetny", "cp1250"),
        ("Çok güzel bir video teşekkürler Ayşe", "cp1254"),
        ("Иван", "cp1251"),
        ("田中", "cp932"),
        ("田中", "gb18030"),
        ("정말 좋은 영상입니다", "cp949"),
        ("Schöne Grüße", "mac-roman"),
    ],
)
def test_a_few_words_among_english_rows_give_the_encoding_and_the_guess_is_said(text, encoding):
    content = mostly_english(text, encoding)
    assert texts(content)[-1] == text
    assert f"read as {encoding}" in notes(content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("it\u2019s “fine” and I don\u2019t mind…", "cp1252"),
        ("C+AOk-fe ~{ab~}", "ascii"),
        ("café \ufffd 😀", "utf-8"),
        ("café 田中", "utf-16-le"),
    ],
)
def test_what_needs_no_guess_gets_no_note(text, encoding):
    content = mostly_english(text, encoding)
    assert (texts(content)[-1], notes(content)) == (text, "")


def test_an_unclear_encoding_is_asked_for():
    content = mostly_english("Ayşe", "cp1254")
    with pytest.raises(OptionNeededError, match=r"'Ayşe' \(cp1254\).*--encoding"):
        texts(content)
    assert texts(content, encoding="windows-1254")[-1] == "Ayşe"


@pytest.mark.parametrize("encoding", ["klingon", "base64", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(OptionNeededError, match="No encoding is called"):
        texts("text\nhi\n", encoding=encoding)
