"""Starts, stops and hurries the scanning of a channel."""

from sqlalchemy import delete, select, update

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.locks import lock_channel
from replyguard_server.scanning import pace
from replyguard_server.scanning.tasks import ALL, YOUNG, make_due, queue
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube import quota
from replyguard_server.youtube.resources import RemoteChannel
from replyguard_server.youtube.targets import resolve


def store_channel(remote: RemoteChannel) -> Channel:
    """Add the channel, unwatched, or bring its name up to date. The caller commits."""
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
    return watch_remote(resolve(target)[0])


def watch_remote(remote: RemoteChannel) -> Channel:
    channel = store_channel(remote)
    start_watching(channel)
    return channel


def start_watching(channel: Channel, deep: bool = False) -> None:
    if not channel.watched:
        channel.watched, channel.watched_since = True, now()
        channel.hurried_until = now() + pace.HURRY_AFTER_WATCHING
        db.session.flush()
        queue(channel.id, Purpose.COUNTS, YOUNG)
        for subject in (YOUNG, ALL):
            queue(channel.id, Purpose.SWEEP, subject, urgency=Urgency.BACKGROUND)
    scan_now(channel, deep)


def stop_watching(channel: Channel) -> None:
    """Read nothing new. What is stored stays, and is still refreshed."""
    channel.watched, channel.watched_since = False, None
    db.session.flush()
    # A video that was left half read keeps its difference in count, or its lack of a first reading.
    kept = (Purpose.REFRESH, Purpose.CHECK)
    db.session.execute(delete(SyncTask).filter_by(channel_id=channel.id).where(SyncTask.purpose.not_in(kept)))
    db.session.commit()


def clear_failures(channel: Channel) -> None:
    """Forget earlier failures, since whoever asks may have mended their cause. The caller commits."""
    lock_channel(channel.id, failures=0, backoff_until=None)
    quota.resume()
    failing = (
        update(SyncTask).filter_by(channel_id=channel.id).where(SyncTask.failures + SyncTask.restarts > 0)
    )
    db.session.execute(failing.values(due_at=now(), failures=0, restarts=0, problem=None))


def scan_now(channel: Channel, deep: bool = False) -> None:
    """Have everything that has changed read without delay, or with `deep` every comment."""
    if channel.imported:
        return
    clear_failures(channel)
    queue(channel.id, Purpose.POLL, urgency=Urgency.NEWEST)
    queue(channel.id, Purpose.UPLOADS)
    queue(channel.id, Purpose.HELD)
    queue(channel.id, Purpose.COUNTS, ALL)
    make_due(channel.id, Purpose.COUNTS, ALL, after=0, request={"deep": deep})
    db.session.commit()


def hurry(channel_id: int, video_id: int) -> None:
    """Look more often for a while, since the video has a pile-on. The caller commits."""
    if not db.session.scalar(select(Channel.watched).filter_by(id=channel_id)):
        return
    until = now() + pace.HURRY_AFTER_PILE_ON
    lock_channel(channel_id, hurried_until=until)
    db.session.execute(update(Video).filter_by(id=video_id).values(hurried_until=until))
    queue(channel_id, Purpose.POLL, urgency=Urgency.NEWEST, due_at=pace.after(pace.HURRIED_POLL))
