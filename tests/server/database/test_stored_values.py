"""What is stored keeps its meaning when kinds, purposes and task states grow."""

from sqlalchemy import delete, text, update

from replyguard_detector.verdict import Kind
from replyguard_server.database import db
from replyguard_server.tables.comments import KIND_BITS, StoredComment, kinds_of
from replyguard_server.tables.sync_tasks import PURPOSE_RANKS, Purpose, SyncTask, Urgency


def test_every_kind_has_a_bit_of_its_own_and_the_released_bits_keep_their_meaning():
    assert all(kinds_of(KIND_BITS[kind]) == [kind] and KIND_BITS[kind].bit_count() == 1 for kind in Kind)
    assert [kinds_of(bit) for bit in (1, 2, 4, 8)] == [
        ["insult"],
        ["identity_attack"],
        ["sexual"],
        ["threat"],
    ]


def test_a_tasks_urgency_can_be_read_from_its_rank():
    for purpose in Purpose:
        for urgency in Urgency:
            assert SyncTask(purpose=purpose, rank=urgency + PURPOSE_RANKS[purpose]).urgency is urgency


def test_sqlites_search_index_follows_bits_that_no_kind_has_yet(scene):
    def tags():
        hits = text("SELECT count(*) FROM comment_words WHERE comment_words MATCH :tag")
        return [bit for bit in (1, 8, 16, 2**30) if db.session.scalar(hits, {"tag": f"tags: k{bit}"})]

    scene.post(kinds=[Kind.THREAT])
    assert tags() == [8]
    db.session.execute(update(StoredComment).values(kind_bits=1 + 16 + 2**30))
    assert tags() == [1, 16, 2**30]
    db.session.execute(delete(StoredComment))
    assert tags() == []
