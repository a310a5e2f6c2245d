import re

from sqlalchemy import event

from replyguard_server.database import db
from replyguard_server.retention.expiry import expiring_soon
from tests.server.site import INSULT

WHOLE_CHANNEL = re.compile(
    r"SCAN comments|SEARCH comments\S* USING (?!.*unscored).*\(channel_id=\?( AND published_at.*)?\)"
)
# The search for campaigns takes a fixed number of ids straight off the index, and filters none out.
NEIGHBOURS = re.compile(
    r"SELECT comments.id\s+FROM comments INDEXED BY ix_comments_by_time\s+WHERE comments.channel_id = \? "
    r"AND \(comments.published_at, comments.id\) [<>] \(\?, \?\) "
    r"ORDER BY comments.published_at( DESC)?, comments.id( DESC)?\s+LIMIT"
)


def test_no_step_reads_through_a_whole_channel(site, standin):
    statements = {}

    @event.listens_for(db.engine, "before_cursor_execute")
    def record(_connection, _cursor, statement, parameters, _context, many):
        if "comments" in statement and not many and not NEIGHBOURS.match(statement):
            statements[statement] = parameters

    threads = site.fill(700)
    replies = [standin.add_reply(threads[0], INSULT) for _ in range(7)]
    standin.add_comment(site.video, INSULT, held=True)
    site.watch(connected=True)
    standin.edit(threads[-1], INSULT)
    for gone in (threads[1], replies[0]):
        standin.delete(gone)
    site.rescan()
    site.clock.sleep(days=31)
    site.clock.work()
    assert (site.status.unscored, db.session.scalars(expiring_soon(site.channel.id)).all()) == (0, [])

    event.remove(db.engine, "before_cursor_execute", record)
    assert len(statements) > 20
    for statement, parameters in statements.items():
        plan = db.session.connection().exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters).all()
        assert not [step.detail for step in plan if WHOLE_CHANNEL.match(step.detail)], statement
