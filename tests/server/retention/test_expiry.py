from datetime import timedelta

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention.expiry import expire_due, expiring_soon
from replyguard_server.scanning.watching import stop_watching
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import EarlierText, Flag, Visibility
from replyguard_server.transfer.collections import ImportedComment, store_collection
from tests.server.site import INSULT, KIND


def pass_days(site, days):
    site.clock.sleep(days=days)
    site.clock.work()


def test_text_and_titles_are_refreshed_in_time_even_when_not_watched(any_site, standin):
    threads = any_site.fill(60)
    replies = [standin.add_reply(threads[0], KIND) for _ in range(50)]
    any_site.watch()
    stop_watching(any_site.channel)
    standin.edit(replies[-1], INSULT)
    standin.delete(threads[1])
    standin.videos[any_site.video].title = "A new title"
    pass_days(any_site, 26)
    any_site.assert_in_step()
    assert any_site.get(threads[0]).refreshed_at == now()
    assert any_site.get(threads[0]).video.title == "A new title"
    assert standin.calls["comments.list"] == 3


def test_after_downtime_text_is_refreshed_rather_than_removed(site, standin):
    published, deleted = site.fill(2)
    held = standin.add_comment(site.video, INSULT, held=True)
    site.watch(connected=True)
    stop_watching(site.channel)
    standin.delete(deleted)
    site.clock.sleep(days=45)
    expire_due()
    site.clock.work()
    assert [site.get(id).text for id in (published, held, deleted)] == [KIND, INSULT, None]
    assert site.get(held).refreshed_at == now()


def test_evidence_stays_for_its_thirty_days_with_a_warning_and_its_counts_for_good(any_site, standin):
    deleted, edited = (standin.add_comment(any_site.video, INSULT) for _ in range(2))
    harmless = standin.add_comment(any_site.video, KIND)
    any_site.watch()
    standin.delete(deleted)
    standin.delete(harmless)
    standin.edit(edited, KIND)
    any_site.rescan()

    def expiring():
        return {comment.youtube_id for comment in db.session.scalars(expiring_soon(any_site.channel.id))}

    pass_days(any_site, 22)
    assert expiring() == set()
    pass_days(any_site, 7.9)
    assert expiring() == {deleted, edited}
    assert any_site.get(deleted).text == db.session.scalar(select(EarlierText.text)) == INSULT
    pass_days(any_site, 0.2)
    gone = any_site.get(deleted)
    assert (gone.text, gone.author_name, gone.flag) == (None, None, Flag.ABUSIVE)
    assert db.session.scalar(select(EarlierText.text)) is None
    assert (expiring(), any_site.get(edited).text) == (set(), KIND)


def test_held_text_expires_without_a_connection_and_returns_once_published(site, standin):
    held = standin.add_comment(site.video, INSULT, held=True)
    site.watch(connected=True)
    standin.oauth.revoke(site.youtube_id)
    pass_days(site, 31)
    assert (site.get(held).text, site.get(held).visibility) == (None, Visibility.HELD)
    standin.set_status(held, "published")
    site.rescan()
    site.assert_in_step()
    assert db.session.scalar(select(EarlierText.id)) is None


def test_text_that_cannot_be_refreshed_goes_only_after_many_tries(site, standin, monkeypatch):
    monkeypatch.setattr("replyguard_server.retention.expiry.CHANNEL_FAILURES_BEFORE_GIVING_UP", 12)
    (comment,) = site.fill(1)
    site.watch()
    stop_watching(site.channel)
    standin.api_key = "another key"
    site.clock.sleep(days=31)
    site.clock.run(minutes=30)
    assert site.get(comment).text == KIND
    site.clock.run(minutes=40)
    assert site.get(comment).text is None


def test_one_id_that_youtube_refuses_does_not_keep_the_others_from_being_refreshed(site, standin):
    threads = site.fill(8)
    site.watch()
    stop_watching(site.channel)
    standin.faults.broken_from[threads[3]] = 0
    site.clock.sleep(days=26)
    site.clock.run(minutes=1)
    assert [id for id in threads if now() - site.get(id).refreshed_at > timedelta(days=1)] == [threads[3]]


def test_an_imported_collection_is_scored_and_never_expires(site, standin):
    collection = Channel(title="A file")
    db.session.add(collection)
    db.session.commit()
    for _ in range(2):
        store_collection(collection, [ImportedComment("a", INSULT, author_name="Bo", video_title="A video")])
    pass_days(site, 400)
    stored = site.get("a")
    assert (stored.text, stored.flag, stored.author_id) == (INSULT, Flag.ABUSIVE, "Bo")
    assert not standin.calls
