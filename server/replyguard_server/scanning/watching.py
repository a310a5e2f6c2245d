"""Starts, stops and hurries the scanning of a channel."""

from sqlalchemy import delete, select, update

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.locks import update_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.scanning import pace
from replyguard_server.scanning.state import CountsState, ScanRequest
from replyguard_server.scanning.tasks import ALL, YOUNG, is_watched, make_due, queue
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube import quota
from replyguard_server.youtube.resources import RemoteChannel
from replyguard_server.youtube.targets import resolve


@transaction()
def store_channel(remote: RemoteChannel) -> Channel:
    """Add the channel, unwatched, or bring its name up to date."""
    names = {"title": remote.title, "handle": remote.handle}
    new = upsert(Channel).values(youtube_id=remote.id, **names)
    channel_id = db.session.scalars(
        new.on_conflict_do_update(index_elements=["youtube_id"], set_=names).returning(Channel.id)
    ).one()
    # Watched or not, what is stored must be refreshed.
    queue(channel_id, Purpose.REFRESH)
    return db.session.get_one(Channel, channel_id, populate_existing=True)


def watch(target: str) -> Channel:
    """Watch the channel that the target names, or the channel of the video that it names."""
    remote, _ = resolve(target)
    with transaction():
        channel = store_channel(remote)
        start_watching(channel)
    return channel


@transaction()
def start_watching(channel: Channel, deep: bool = False) -> None:
    if not channel.watched:
        channel.watched, channel.watched_since = True, channel.watched_since or now()
        channel.hurried_until = now() + pace.HURRY_AFTER_WATCHING
        db.session.flush()
        queue(channel.id, Purpose.COUNTS, YOUNG)
        for subject in (YOUNG, ALL):
            queue(channel.id, Purpose.SWEEP, subject, urgency=Urgency.BACKGROUND)
    scan_now(channel, deep)


@transaction()
def stop_watching(channel: Channel) -> None:
    """Read nothing new. What is stored stays, and is still refreshed."""
    channel.watched = False
    db.session.flush()
    # A half-read video is found again on resuming: its count differs, or it has no first reading.
    kept = (Purpose.REFRESH, Purpose.CHECK)
    db.session.execute(delete(SyncTask).filter_by(channel_id=channel.id).where(SyncTask.purpose.not_in(kept)))


@transaction()
def clear_failures(channel: Channel) -> None:
    """Forget earlier failures, since the person who asked for a scan may have mended their cause."""
    update_channel(channel.id, failures=0, backoff_until=None, setup_problem=None)
    quota.resume()
    failing = (
        update(SyncTask).filter_by(channel_id=channel.id).where(SyncTask.failures + SyncTask.restarts > 0)
    )
    db.session.execute(failing.values(due_at=now(), failures=0, restarts=0, problem=None))


@transaction()
def retry_after_setup() -> None:
    """Read again at once on the channels that waited for a key."""
    for channel in db.session.scalars(select(Channel).where(Channel.setup_problem.is_not(None))).all():
        clear_failures(channel)
        if channel.watched:
            queue(channel.id, Purpose.POLL, urgency=Urgency.NEWEST)


@transaction()
def scan_now(channel: Channel, deep: bool = False) -> None:
    """Queue an immediate reading of all that has changed or, with `deep`, of every comment."""
    if channel.imported:
        return
    clear_failures(channel)
    queue(channel.id, Purpose.POLL, urgency=Urgency.NEWEST)
    queue(channel.id, Purpose.UPLOADS)
    queue(channel.id, Purpose.HELD)
    queue(channel.id, Purpose.COUNTS, ALL)
    make_due(channel.id, Purpose.COUNTS, ALL, CountsState(after=0, request=ScanRequest(deep=deep)))


@transaction()
def hurry(channel_id: int, video_id: int) -> None:
    """Look more often for a while, since the video has a pile-on."""
    if not is_watched(channel_id):
        return
    until = now() + pace.HURRY_AFTER_PILE_ON
    update_channel(channel_id, hurried_until=until)
    db.session.execute(update(Video).filter_by(id=video_id).values(hurried_until=until))
    queue(channel_id, Purpose.POLL, urgency=Urgency.NEWEST, due_at=pace.after(pace.HURRIED_POLL))
