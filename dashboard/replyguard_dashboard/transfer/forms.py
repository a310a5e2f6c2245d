from flask_wtf import FlaskForm
from flask_wtf.file import FileField, FileRequired
from wtforms import StringField

MAX_UPLOAD_MEGABYTES = 50


class UploadForm(FlaskForm):  # type: ignore[misc]
    file = FileField(
        "File",
        [FileRequired("Choose a file.")],
        description=f"Up to {MAX_UPLOAD_MEGABYTES} MB. For more, use the command “replyguard import”.",
    )
    text_column = StringField(
        "Text column (optional)",
        description="If it has no usual name, such as “text” or “comment”, you are asked to pick it.",
    )
    encoding = StringField(
        "Encoding (optional)",
        description="Only if letters come out wrong: for example utf-8, cp1250 or mac-roman.",
    )
