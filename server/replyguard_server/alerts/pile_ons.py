"""Searches a video for pile-ons, and raises an alert for those under way."""

from datetime import timedelta

from sqlalchemy import delete, select, update

from replyguard_server.alerts.queue import abuse_page, raise_alert
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.pile_ons.search import WINDOW, search
from replyguard_server.scanning.watching import hurry
from replyguard_server.tables.alerts import Alert, AlertKind
from replyguard_server.tables.channels import Video
from replyguard_server.tables.pile_ons import PileOn, PileOnSearch

RETRY_AFTER = timedelta(minutes=5)


def video_to_search() -> int | None:
    due = select(PileOnSearch.video_id).where(PileOnSearch.due_at <= now())
    return db.session.scalar(due.order_by(PileOnSearch.live.desc(), PileOnSearch.due_at).limit(1))


def search_video(video_id: int) -> None:
    # Requests are postponed, not deleted, until the search is saved, so that they survive a crash.
    retry_at = now() + RETRY_AFTER
    requests = update(PileOnSearch).filter_by(video_id=video_id).values(due_at=retry_at)
    with transaction():
        live = any(db.session.scalars(requests.returning(PileOnSearch.live)).all())
    video = db.session.get(Video, video_id)
    found = search(video) if video else []
    with transaction():
        if video and lock_channel(video.channel_id):
            db.session.execute(delete(PileOnSearch).filter_by(video_id=video_id, due_at=retry_at))
            db.session.execute(delete(PileOn).filter_by(video_id=video_id))
            db.session.add_all(found)
            under_way = [pile_on for pile_on in found if live and now() - pile_on.last_at < WINDOW]
            for pile_on in under_way:
                _alert(video, pile_on)
            if under_way:
                hurry(video.channel_id, video.id)


def _alert(video: Video, pile_on: PileOn) -> None:
    place = "in one thread under" if pile_on.thread_id else "under"
    message = f"A pile-on: {pile_on.authors:,} people are posting abuse {place} “{video.title or 'a video'}”."
    # A pile-on that grows or loses its first comments alerts once. One that starts after that alert is new.
    prefix = f"pile-on:{video.id}:{pile_on.thread_id}:"
    told = select(Alert.id).where(
        Alert.channel_id == video.channel_id,
        Alert.key.startswith(prefix, autoescape=True),
        Alert.created_at >= pile_on.started_at,
    )
    if db.session.scalar(told.limit(1)) is None:
        page = abuse_page(video=video.id, thread=pile_on.thread_id, first_at=pile_on.started_at.isoformat())
        raise_alert(video.channel_id, AlertKind.PILE_ON, f"{prefix}{pile_on.started_at}", message, page)
