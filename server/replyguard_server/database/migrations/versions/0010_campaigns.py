"""Group spam into campaigns, and add a rule for links that existing channels ignore."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("comments", sa.Column("campaign_id", sa.Integer()))

    rules = sa.table("channel_rules", sa.column("channel_id"), sa.column("ignored", sa.JSON()))
    for channel_id, ignored in op.get_bind().execute(sa.select(rules)).all():
        change = rules.update().where(rules.c.channel_id == channel_id).values(ignored=[*ignored, "link"])
        op.get_bind().execute(change)
