"""A reviewer's correction of the generated report."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    with op.batch_alter_table("submissions") as batch_op:
        batch_op.add_column(sa.Column("corrected_text_id", sa.Integer()))
        batch_op.create_index("ix_submissions_corrected_text_id", ["corrected_text_id"])
        batch_op.create_foreign_key(
            "fk_submissions_corrected_text_id", "texts", ["corrected_text_id"], ["id"]
        )
