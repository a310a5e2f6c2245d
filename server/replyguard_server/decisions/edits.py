"""What an author's edit does to the decisions on a comment."""

from collections.abc import Collection

from sqlalchemy import update

from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.comments import Action, StoredComment, Visibility
from replyguard_server.tables.decisions import SETTLED, Decision, Delivery, SendPriority

EDITED_FIRST = "Its author edited it first, so it was not published."


@transaction()
def outdate_decisions(comment_id: int) -> None:
    """A Keep approved the earlier text only. A hold or a rejection still applies."""
    connection = db.session.connection()
    decisions = update(Decision).filter_by(comment_id=comment_id)
    connection.execute(decisions.values(outdated=True))
    publishing = decisions.where(Decision.state.not_in(SETTLED), Decision.wanted == Visibility.PUBLISHED)
    connection.execute(publishing.values(state=Delivery.FAILED, note=EDITED_FIRST))
    connection.execute(update(StoredComment).filter_by(id=comment_id, action=Action.KEEP).values(action=None))


@transaction()
def prioritize_threats(comment_ids: Collection[int]) -> None:
    """For comments that were found to be threats only after someone decided on them."""
    waiting = update(Decision).where(Decision.comment_id.in_(comment_ids), Decision.state.not_in(SETTLED))
    db.session.connection().execute(waiting.values(priority=int(SendPriority.THREAT)))
