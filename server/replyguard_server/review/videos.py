from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.tables.channels import Video

LISTED = 100


def find_video(channel_id: int, video_id: int) -> Video | None:
    return db.session.scalar(select(Video).filter_by(channel_id=channel_id, id=video_id))


def videos_to_pick_from(channel_id: int, picked_id: int | None) -> list[Video]:
    """The newest videos, and the picked one however old it is."""
    query = select(Video).filter_by(channel_id=channel_id)
    videos = list(
        db.session.scalars(query.order_by(Video.published_at.desc().nulls_last(), Video.id).limit(LISTED))
    )
    picked = find_video(channel_id, picked_id) if picked_id else None
    return videos if picked is None or picked in videos else [picked, *videos]
