"""Readings of reports, and checks on them."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "reading_checks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("text_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("corrects", sa.Boolean(), nullable=False),
        sa.Column("overrules", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("fracture", sa.String(32), nullable=False),
        sa.Column("side", sa.String(32), nullable=False),
        sa.Column("displaced", sa.Boolean(), nullable=True),
        sa.Column("arthrosis", sa.Boolean(), nullable=True),
        sa.Column("grade", sa.String(), nullable=True),
        sa.Column("uncertain", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_reading_checks_text_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_reading_checks_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_reading_checks"),
    )
    with op.batch_alter_table("reading_checks") as batch_op:
        batch_op.create_index("ix_reading_checks_text_id", ["text_id"], unique=False)

    op.create_table(
        "readings",
        sa.Column("text_id", sa.Integer(), nullable=False),
        sa.Column("reader", sa.String(), nullable=False),
        sa.Column("fell_through", sa.Boolean(), nullable=False),
        sa.Column("fracture", sa.String(32), nullable=False),
        sa.Column("side", sa.String(32), nullable=False),
        sa.Column("displaced", sa.Boolean(), nullable=True),
        sa.Column("arthrosis", sa.Boolean(), nullable=True),
        sa.Column("grade", sa.String(), nullable=True),
        sa.Column("uncertain", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_readings_text_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("text_id", name="pk_readings"),
    )
    with op.batch_alter_table("labels") as batch_op:
        batch_op.add_column(sa.Column("text_id", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("grade", sa.String(), nullable=True))
        batch_op.create_index("ix_labels_text_id", ["text_id"], unique=False)
        batch_op.create_foreign_key("fk_labels_text_id", "texts", ["text_id"], ["id"])
