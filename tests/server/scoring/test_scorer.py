from itertools import chain

import pytest
from sqlalchemy import select

from replyguard_detector import Comment
from replyguard_detector.threads import CONTEXT_REPLIES
from replyguard_server.database import db
from replyguard_server.detection import current_detector
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scoring import scorer
from replyguard_server.scoring.jobs import score_due
from replyguard_server.tables.comments import Flag, StoredComment
from tests.server.site import INSULT, KIND


@pytest.fixture
def live_ids(monkeypatch):
    """The comments handed on for automatic holds and alerts."""
    handed_on, on_scored = [], scorer.on_scored

    def record(channel_id, ids, live):
        if live:
            handed_on.extend(db.session.get(StoredComment, id).youtube_id for id in ids)
        on_scored(channel_id, ids, live)

    monkeypatch.setattr(scorer, "on_scored", record)
    return handed_on


def around_scoring(monkeypatch, before):
    score = current_detector().score
    monkeypatch.setattr(
        current_detector(), "score", lambda batch, *rest: before(batch) or score(batch, *rest)
    )


def test_a_grown_thread_has_the_verdicts_that_the_library_gives_it(site, standin):
    top = standin.add_comment(site.video, "Well, that was quite something, wasn't it")
    site.watch()
    texts = [
        INSULT,
        "The president and his party lost the election",
        "Cześć, dziękuję za ten piękny film",
    ]
    ids = [top, *(standin.add_reply(top, text) for text in texts)]
    site.rescan()
    thread = [
        Comment(standin.comments[id].text, id, site.get(id).parent_id, "@viewer", "A video") for id in ids
    ]
    assert [site.get(id).verdict() for id in ids] == current_detector().score(thread)


def test_a_reply_in_a_long_thread_costs_only_the_comments_that_it_touches(any_site, standin, monkeypatch):
    monkeypatch.setattr(scorer, "LARGEST_WRITE", 50)
    top = standin.add_comment(any_site.video, "Well, that was quite something, wasn't it", "@top")
    ids = [top]

    def reply(text, author):
        any_site.clock.sleep(seconds=1)
        ids.append(standin.add_reply(top, text, author))

    for number in range(CONTEXT_REPLIES + 20):
        reply(KIND, f"@fan{number}")
    reply(KIND, "@ana")
    reply("@ana you clearly have no idea", "@bo")
    any_site.watch()
    before, batches = any_site.get(ids[-1]).score, []
    around_scoring(monkeypatch, lambda batch: batches.append([comment.id for comment in batch]))

    standin.edit(ids[-2], INSULT)
    reply("@bo neither have you", "@cy")
    any_site.rescan(deep=True)

    assert set(chain(*batches)) == {top, *ids[-3:]}
    assert any_site.get(ids[-2]).score > before
    stored = list(map(any_site.get, ids))
    thread = [Comment(one.text, one.youtube_id, one.parent_id, one.author_name, "A video") for one in stored]
    assert [one.verdict() for one in stored] == current_detector().score(thread)


def test_only_new_and_edited_text_is_live_and_only_once(any_site, standin, live_ids, monkeypatch):
    old, edited = standin.add_comment(any_site.video, INSULT), standin.add_comment(any_site.video, KIND)
    any_site.clock.sleep(seconds=0.5)
    any_site.watch()
    assert (any_site.get(old).flag, live_ids) == (Flag.ABUSIVE, [])
    new = standin.add_reply(old, INSULT)
    standin.edit(edited, INSULT)
    any_site.rescan()
    standin.add_reply(old, KIND)
    any_site.rescan(deep=True)
    monkeypatch.setattr(current_detector(), "version", "next")
    any_site.clock.work()
    assert sorted(live_ids) == sorted([new, edited])


def test_a_new_model_scores_everything_again_behind_live_comments(any_site, standin, monkeypatch):
    any_site.fill(30)
    any_site.watch()
    monkeypatch.setattr(scorer, "BATCH", 10)
    monkeypatch.setattr(current_detector(), "version", "next")
    score_due()
    assert any_site.status.rescoring
    comment = standin.add_comment(any_site.video, INSULT)
    any_site.clock.sleep(minutes=1)
    scan_due()
    score_due()
    assert (any_site.get(comment).flag, any_site.status.rescoring) == (Flag.ABUSIVE, True)
    any_site.clock.work()
    assert set(db.session.scalars(select(StoredComment.model_version))) == {"next"}
    assert not any_site.status.rescoring


def test_an_edit_during_scoring_does_not_get_the_old_verdict(site, standin, live_ids, monkeypatch):
    site.watch()
    comment = standin.add_comment(site.video, INSULT)

    def edit(_batch):
        standin.edit(comment, KIND)
        site.clock.sleep(minutes=1)
        scan_due()

    site.clock.sleep(minutes=1)
    scan_due()
    around_scoring(monkeypatch, edit)
    score_due()
    assert site.get(comment).flag is Flag.UNCHECKED
    score_due()
    assert (site.get(comment).flag, live_ids) == (Flag.CLEAN, [])


def test_a_comment_that_breaks_the_model_is_unchecked_and_blocks_no_other(site, standin, monkeypatch):
    def choke(batch):
        if any(comment.text == "poison" for comment in batch):
            raise RuntimeError

    around_scoring(monkeypatch, choke)
    poison, insult = standin.add_comment(site.video, "poison"), standin.add_comment(site.video, INSULT)
    site.watch()
    assert (site.get(poison).flag, site.get(poison).unchecked) == (Flag.UNCHECKED, "error")
    assert site.get(insult).flag is Flag.ABUSIVE


def test_a_scanned_comment_under_the_channels_name_is_spam_unless_it_is_the_channels_own(site, standin):
    handle = standin.videos[site.video].channel.handle
    ids = [standin.add_comment(site.video, KIND, author) for author in (handle, f"{handle}_official")]
    site.watch()
    assert [site.get(id).spam_reason for id in ids] == [None, "impersonator"]
