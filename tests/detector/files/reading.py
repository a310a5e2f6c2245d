import io
from contextlib import closing

from replyguard_detector.files.comment_file import CommentFile


def opened(content, name="comments.csv", text_column=None, encoding=None):
    data = content.encode() if isinstance(content, str) else content
    return closing(CommentFile(io.BytesIO(data), name, text_column, encoding))


def records(*arguments, **options):
    with opened(*arguments, **options) as comments:
        return list(comments)


def notes(*arguments, **options):
    with opened(*arguments, **options) as comments:
        return " ".join(map(str, comments.notes))


def texts(*arguments, **options):
    return [record.text for record in records(*arguments, **options)]
