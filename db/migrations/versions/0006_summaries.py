"""Summaries, and the weak targets of a summariser."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "summaries",
        sa.Column("text_id", sa.Integer(), nullable=False),
        sa.Column("report_id", sa.Integer(), nullable=False),
        sa.Column("level", sa.String(32), nullable=False),
        sa.Column("model", sa.String()),
        sa.Column("faults", sa.JSON(), nullable=False),
        sa.Column("approver_id", sa.Integer()),
        sa.Column("approved_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("text_id", name="pk_summaries"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_summaries_text_id"),
        sa.ForeignKeyConstraint(["report_id"], ["texts.id"], name="fk_summaries_report_id"),
        sa.ForeignKeyConstraint(["approver_id"], ["users.id"], name="fk_summaries_approver_id"),
    )
    op.create_index("ix_summaries_report_id", "summaries", ["report_id"])
    op.create_table(
        "weak_targets",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("teacher", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("text_id", sa.Integer()),
        sa.Column("table_report", sa.String()),
        sa.Column("table_summary", sa.String()),
        sa.Column("user_id", sa.Integer()),
        sa.PrimaryKeyConstraint("id", name="pk_weak_targets"),
        sa.UniqueConstraint("teacher", "digest", name="uq_weak_targets_teacher_digest"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_weak_targets_text_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_weak_targets_user_id"),
    )
    op.create_index("ix_weak_targets_state", "weak_targets", ["state"])
