"""Store each verdict's language, spam, target and scores."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("comments", sa.Column("language", sa.Text()))
    op.add_column("comments", sa.Column("spam", sa.Boolean()))
    op.add_column("comments", sa.Column("target", sa.String(32)))
    op.add_column("comments", sa.Column("scores", sa.JSON()))
