"""Screening films for text. Those that a workspace already has count as unscreened."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "screenings",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("masks", sa.JSON(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
        sa.Column("reviewed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_screenings"),
    )
