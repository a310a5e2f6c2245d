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

blueprint = feature_blueprint("transfer")


@blueprint.route("/import", methods=["GET", "POST"])
@owner_only
@accepts_upload(MAX_UPLOAD_MEGABYTES * MEGABYTE)
def upload() -> ResponseReturnValue:
    form = UploadForm()
    if form.validate_on_submit():
        file, text_column = form.file.data, (form.text_column.data or "").strip() or None
        try:
            with closing(CommentFile(file.stream, file.filename, text_column)) as comments:
                imported = import_comments(comments, file.filename)
        except FileError as error:
            form.file.errors.append(str(error).replace("with --text-column", "under “Text column”"))
        else:
            flash(f"{imported.summary} Scoring goes on in the background.", "good")
            return redirect(url_for("review.queue", channel_id=imported.collection.id))
    return render_template("transfer/upload.html", form=form), 400 if form.errors else 200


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
