"""Keep what an imported file said of a comment's time, where that was no full date."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("comments", sa.Column("time_as_written", sa.Text()))
