from contextlib import closing

from flask import (
    Response,
    abort,
    flash,
    redirect,
    render_template,
    request,
    stream_with_context,
    url_for,
)
from flask.typing import ResponseReturnValue

from replyguard_dashboard.shared.access import accepts_upload, channel_owner, owner_only
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_dashboard.shared.time_zone import reader_zone
from replyguard_dashboard.transfer.forms import MAX_UPLOAD_MEGABYTES, UploadForm
from replyguard_detector.files.comment_file import CommentFile
from replyguard_detector.files.limits import MEGABYTE, FileError
from replyguard_detector.files.reading import Note, OptionNeededError
from replyguard_detector.files.results import write_verdicts
from replyguard_detector.files.writing import WRITERS, as_saved_file
from replyguard_server.clock import now
from replyguard_server.review.filters import CommentFilter
from replyguard_server.review.selection import select_comments
from replyguard_server.tables.channels import Channel
from replyguard_server.transfer.exporting import EXPORT_COLUMNS, export_rows
from replyguard_server.transfer.importing import import_comments

MEDIA_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FIELD_NAMES = {"text_column": "“Text column”", "encoding": "“Encoding”"}

blueprint = feature_blueprint("transfer")


@blueprint.route("/import", methods=["GET", "POST"])
@owner_only
@accepts_upload(MAX_UPLOAD_MEGABYTES * MEGABYTE)
def upload() -> ResponseReturnValue:
    form, question, in_place = UploadForm(), None, "in_place" in request.form
    if form.validate_on_submit():
        file = form.file.data
        chosen = [(field.data or "").strip() or None for field in (form.text_column, form.encoding)]
        try:
            with closing(CommentFile(file.stream, file.filename, *chosen)) as comments:
                imported = import_comments(comments, file.filename)
        except OptionNeededError as error:
            form.file.errors.append(f"{error.cause} Choose under {FIELD_NAMES[error.option]}.")
            question = error if error.choices else None
        except FileError as error:
            form.file.errors.append(str(error))
        else:
            flash(f"{imported.summary} Scoring goes on in the background.", "good")
            if comments.notes:
                flash(" ".join(map(_as_shown, comments.notes)), "warning")
            # The page's script would follow a redirect itself, and so use up these messages.
            status = 201 if in_place else 302
            return redirect(url_for("review.queue", channel_id=imported.collection.id), status)
    page = render_template("transfer/upload.html", form=form, question=question)
    return page, 400 if form.errors and not in_place else 200


def _as_shown(note: Note) -> str:
    if note.option is None:
        return note.text
    return (
        f"{note.text} If that is wrong, remove this collection and choose under {FIELD_NAMES[note.option]}."
    )


@blueprint.get("/channels/<int:channel_id>/export")
@channel_owner
def export(channel: Channel) -> ResponseReturnValue:
    query = request.args.to_dict()
    file_format = query.pop("format", None)
    selection = select_comments(channel.id, CommentFilter.from_query(request.args, reader_zone()))
    if file_format is None:
        return render_template("transfer/export.html", query=query)
    if file_format not in WRITERS:
        abort(400, f"The format must be one of {', '.join(WRITERS)}.")
    pieces = write_verdicts(export_rows(channel, selection), EXPORT_COLUMNS, file_format)
    return Response(
        stream_with_context(as_saved_file(pieces, file_format)),
        mimetype=MEDIA_TYPES[file_format],
        headers={"Content-Disposition": f"attachment; filename=comments-{now():%Y-%m-%d}.{file_format}"},
    )
