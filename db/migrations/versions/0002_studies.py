"""Studies with protocols, items and participants."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "participants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("viewer_id", sa.Integer(), nullable=True),
        sa.Column("adjudicator", sa.Boolean(), nullable=False),
        sa.Column("by_open_link", sa.Boolean(), nullable=False),
        sa.Column("link_seed", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=False),
        sa.Column("revoked", sa.Boolean(), nullable=False),
        sa.Column("rotation", sa.Integer(), nullable=True),
        sa.Column("instructed", sa.Boolean(), nullable=False),
        sa.Column("background", sa.JSON(), nullable=True),
        sa.Column("feedback", sa.JSON(), nullable=False),
        sa.Column("draft", sa.JSON(), nullable=False),
        sa.Column("consented_at", sa.DateTime(), nullable=True),
        sa.Column("seen_at", sa.DateTime(), nullable=True),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("withdrawn_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_participants_study_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_participants_user_id"),
        sa.ForeignKeyConstraint(["viewer_id"], ["users.id"], name="fk_participants_viewer_id"),
        sa.PrimaryKeyConstraint("id", name="pk_participants"),
        sa.UniqueConstraint("study_id", "number", name="uq_participants_study_id_number"),
        sa.UniqueConstraint("token_hash", name="uq_participants_token_hash"),
        sa.UniqueConstraint("user_id", "study_id", name="uq_participants_user_id_study_id"),
    )
    with op.batch_alter_table("participants") as batch_op:
        batch_op.create_index("ix_participants_viewer_id", ["viewer_id"], unique=False)

    op.create_table(
        "items",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("arm", sa.String(), nullable=False),
        sa.Column("stratum", sa.String(), nullable=False),
        sa.Column("finding", sa.String(32), nullable=False),
        sa.Column("film_ids", sa.JSON(), nullable=False),
        sa.Column("prediction_id", sa.Integer(), nullable=True),
        sa.Column("differences", sa.JSON(), nullable=False),
        sa.Column("copied", sa.Boolean(), nullable=False),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("disputed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_items_case_id"),
        sa.ForeignKeyConstraint(["prediction_id"], ["predictions.id"], name="fk_items_prediction_id"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name="fk_items_study_id"),
        sa.PrimaryKeyConstraint("id", name="pk_items"),
        sa.UniqueConstraint("study_id", "number", name="uq_items_study_id_number"),
    )
    with op.batch_alter_table("items") as batch_op:
        batch_op.create_index("ix_items_case_id", ["case_id"], unique=False)
        batch_op.create_index("ix_items_prediction_id", ["prediction_id"], unique=False)

    op.create_table(
        "item_texts",
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("arm", sa.String(), nullable=True),
        sa.Column("text_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_item_texts_item_id"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_item_texts_text_id"),
        sa.PrimaryKeyConstraint("item_id", "position", name="pk_item_texts"),
    )
    with op.batch_alter_table("item_texts") as batch_op:
        batch_op.create_index("ix_item_texts_text_id", ["text_id"], unique=False)

    op.create_table(
        "tasks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("ticket", sa.String(), nullable=False),
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("sole_case_id", sa.Integer(), nullable=True),
        sa.Column("slot", sa.Integer(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("session", sa.Integer(), nullable=False),
        sa.Column("expected", sa.Integer(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("draft", sa.JSON(), nullable=True),
        sa.Column("shown_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_tasks_item_id"),
        sa.ForeignKeyConstraint(["participant_id"], ["participants.id"], name="fk_tasks_participant_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tasks"),
        sa.UniqueConstraint("item_id", "slot", name="uq_tasks_item_id_slot"),
        sa.UniqueConstraint("participant_id", "item_id", name="uq_tasks_participant_id_item_id"),
        sa.UniqueConstraint("participant_id", "position", name="uq_tasks_participant_id_position"),
        sa.UniqueConstraint("participant_id", "sole_case_id", name="uq_tasks_participant_id_sole_case_id"),
        sa.UniqueConstraint("ticket", name="uq_tasks_ticket"),
    )
    with op.batch_alter_table("tasks") as batch_op:
        batch_op.create_index(
            "ix_tasks_revision_participant_id_position",
            ["revision", "participant_id", "position"],
            unique=False,
        )

    op.create_table(
        "codings",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("theme", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["question_id"], ["questions.id"], name="fk_codings_question_id"),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name="fk_codings_submission_id"),
        sa.PrimaryKeyConstraint("submission_id", "question_id", "theme", name="pk_codings"),
    )
    with op.batch_alter_table("labels") as batch_op:
        batch_op.add_column(sa.Column("study_id", sa.Integer(), nullable=True))
        batch_op.create_foreign_key("fk_labels_study_id", "studies", ["study_id"], ["id"])

    with op.batch_alter_table("studies") as batch_op:
        batch_op.add_column(sa.Column("protocol", sa.JSON(), server_default="{}", nullable=False))
        batch_op.add_column(sa.Column("state", sa.String(32), server_default="OPEN", nullable=False))
        batch_op.add_column(sa.Column("simulated", sa.Boolean(), server_default=sa.false(), nullable=False))
        batch_op.add_column(sa.Column("case_flow", sa.JSON(), server_default="{}", nullable=False))
        batch_op.add_column(sa.Column("warnings", sa.JSON(), server_default="[]", nullable=False))
        batch_op.add_column(sa.Column("obstacle", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("link_seed", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("token_hash", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("opened_at", sa.DateTime(), nullable=True))
        batch_op.add_column(sa.Column("closed_at", sa.DateTime(), nullable=True))
        batch_op.create_unique_constraint("uq_studies_token_hash", ["token_hash"])

    with op.batch_alter_table("submissions") as batch_op:
        batch_op.add_column(sa.Column("task_id", sa.Integer(), nullable=True))
        batch_op.alter_column("user_id", existing_type=sa.Integer(), nullable=True)
        batch_op.create_unique_constraint("uq_submissions_task_id_revision", ["task_id", "revision"])
        batch_op.create_foreign_key("fk_submissions_task_id", "tasks", ["task_id"], ["id"])
