"""Tell threats from hurried decisions, and record what an undo restored and what an edit outdated."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("restored_batch_id", sa.Integer(), nullable=True))
    op.add_column("decisions", sa.Column("outdated", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("decisions", sa.Column("priority", sa.Integer(), nullable=False, server_default="0"))
    op.execute("""
        UPDATE decisions SET priority = (
            SELECT CASE WHEN comments.priority >= 2000 THEN 3 ELSE 1 END
            FROM comments WHERE comments.id = decisions.comment_id
        ) WHERE urgent
    """)
    op.execute("ALTER TABLE decisions DROP COLUMN urgent")
    op.execute("""
        UPDATE decisions SET outdated = TRUE WHERE EXISTS (
            SELECT 1 FROM earlier_texts
            WHERE earlier_texts.comment_id = decisions.comment_id AND replaced_at > decisions.created_at
        )
    """)
    op.execute("""
        UPDATE decisions SET state = 'failed', note = 'Its author edited it first, so it was not published.'
        WHERE outdated AND state = 'pending' AND wanted = 'published'
    """)
