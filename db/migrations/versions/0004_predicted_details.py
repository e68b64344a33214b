"""A prediction's side, displacement, arthrosis and grade, and its fold."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("predictions", sa.Column("side", sa.String(32), nullable=False, server_default="UNKNOWN"))
    op.add_column("predictions", sa.Column("displaced", sa.Boolean()))
    op.add_column("predictions", sa.Column("arthrosis", sa.Boolean()))
    op.add_column("predictions", sa.Column("grade", sa.String()))
    op.add_column("predictions", sa.Column("fold", sa.Integer()))
