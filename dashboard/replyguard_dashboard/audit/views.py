from flask import abort, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from replyguard_dashboard.shared.access import channel_member, current_actor
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_to
from replyguard_server.audit import deliveries, entries
from replyguard_server.database import db
from replyguard_server.decisions import restored
from replyguard_server.decisions.actions import may_reject
from replyguard_server.decisions.delivery import count_decisions, is_unconfirmed, with_comments
from replyguard_server.decisions.undoing import NOT_ALLOWED, undoable_batches
from replyguard_server.review.filters import LARGEST_ID
from replyguard_server.rules.authors import names_in
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.decisions import AuditEntry, Decision
from replyguard_server.wording import counted

blueprint = feature_blueprint("audit")

PAGE_SIZE = 50
ID = f"int(max={LARGEST_ID})"


@blueprint.get("/channels/<int:channel_id>/audit")
@blueprint.get(f"/channels/<int:channel_id>/audit/before/<{ID}:before>")
@channel_member
def index(channel: Channel, before: int | None = None) -> ResponseReturnValue:
    found = entries(channel.id, before, PAGE_SIZE + 1)
    shown = found[:PAGE_SIZE]
    return render_template(
        "audit/log.html",
        entries=shown,
        deliveries=deliveries([entry.id for entry in shown]),
        undoable=undoable_batches(channel, current_actor(), [entry.id for entry in shown]),
        names=names_in(channel.id, [entry.id for entry in shown if entry.author_id]),
        before=before,
        older=shown[-1].id if len(found) > PAGE_SIZE else None,
    )


@blueprint.get(f"/channels/<int:channel_id>/audit/<{ID}:entry_id>")
@channel_member
def entry(channel: Channel, entry_id: int) -> ResponseReturnValue:
    entry = db.first_or_404(select(AuditEntry).filter_by(channel_id=channel.id, id=entry_id))
    return render_template(
        "audit/entry.html",
        entry=entry,
        is_undoable=bool(undoable_batches(channel, current_actor(), [entry.id])),
        decided=with_comments(Decision.batch_id == entry.id, PAGE_SIZE),
        total=sum(deliveries([entry.id])[entry.id].values()),
    )


@blueprint.get("/channels/<int:channel_id>/audit/restored")
@channel_member
def restored_rejections(channel: Channel) -> ResponseReturnValue:
    return render_template(
        "audit/restored.html",
        decided=with_comments(is_unconfirmed(channel.id), PAGE_SIZE),
        total=count_decisions(is_unconfirmed(channel.id)),
        may_reject=may_reject(channel, current_actor()),
    )


@blueprint.post("/channels/<int:channel_id>/audit/restored")
@channel_member
def settle_restored(channel: Channel) -> ResponseReturnValue:
    actor = current_actor()
    if "confirm" not in request.form:
        return redirect_to(
            ".index", f"Undid {counted(restored.undo_rejections(channel, actor), 'rejection')}."
        )
    if not may_reject(channel, actor):
        abort(403, NOT_ALLOWED)
    count = restored.confirm_rejections(channel, actor)
    return redirect_to(".index", f"Confirmed {counted(count, 'rejection')}.")
