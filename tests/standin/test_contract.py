"""What Replyguard assumes of YouTube's moderation, put to the stand-in and, given credentials, to YouTube."""

import pytest
from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.outbox.splitting import BAD_ID_REASONS
from replyguard_server.tables.channels import Channel, Connection
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.connection import credentials_for
from replyguard_server.youtube.errors import YouTubeError
from tests.server.scene import Scene
from tests.support.apps import open_app
from tests.support.processes import wait_for

# Rejecting is final, so no comment without these words is touched.
MARK = "Replyguard contract test"


def check_contract(channel, comment_id):
    youtube = YouTube(credentials_for(channel.id), moderating=True)

    def listed(page):
        return {thread.top.id: thread.top for thread in page.items}.get(comment_id)

    def standing():
        held = listed(youtube.held_threads(channel.youtube_id, None))
        return bool(youtube.comments([comment_id])), bool(held and held.held and MARK in held.text)

    def change(status, public, held):
        youtube.set_moderation_status([comment_id], status)
        # Listings lag behind, and each look costs quota.
        wait_for(lambda: standing() == (public, held), timeout=300, interval=10)

    assert youtube.own_channel().id == channel.youtube_id
    comment = listed(youtube.channel_threads(channel.youtube_id, None))
    assert comment and MARK in comment.text, f"It must be among the newest 100 comments, and say “{MARK}”."
    assert comment.author_id != channel.youtube_id, "YouTube does not moderate the channel's own comments."

    change("heldForReview", public=False, held=True)
    change("published", public=True, held=False)
    change("rejected", public=False, held=False)
    with pytest.raises(YouTubeError) as refusal:
        youtube.set_moderation_status(["Ug" + "x" * 17 + "4AaABAg"], "heldForReview")
    assert refusal.value.reason in ("commentNotFound", *BAD_ID_REASONS)


def test_the_stand_in_reads_holds_publishes_and_rejects(standin, app):
    with app.app_context():
        scene = Scene(standin)
        check_contract(scene.channel, scene.post(MARK).youtube_id)


def test_youtube_reads_holds_publishes_and_rejects(request):
    home, comment_id = map(request.config.getoption, ["--youtube-home", "--youtube-comment"])
    if not (home and comment_id):
        pytest.skip("needs a real channel: give --youtube-home=DIR and --youtube-comment=ID")
    with open_app(home) as app, app.app_context():
        check_contract(db.session.scalars(select(Channel).join(Connection)).one(), comment_id)
