"""What models said. A case's newest prediction is its current one."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from db.base import Base, now
from db.cases import Text
from domain.findings import FractureType, Side
from domain.verdicts import Verdict


class Prediction(Base):
    __tablename__ = "predictions"

    id: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"), index=True)
    model: Mapped[str]
    model_version: Mapped[str]
    films_seen: Mapped[int]
    verdict: Mapped[Verdict]
    fracture: Mapped[FractureType]
    side: Mapped[Side] = mapped_column(server_default=Side.UNKNOWN.name)
    displaced: Mapped[bool | None]
    arthrosis: Mapped[bool | None]
    grade: Mapped[str | None]
    fold: Mapped[int | None]  # of a cross-validation, by a model that never saw this patient; never current
    p_fracture: Mapped[float | None]
    threshold: Mapped[float]
    probabilities: Mapped[dict[str, float]]
    refusal: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)

    views: Mapped[list[ViewPrediction]] = relationship(cascade="all")
    texts: Mapped[list[Text]] = relationship(order_by=Text.id, cascade="all")


class ViewPrediction(Base):
    __tablename__ = "view_predictions"

    prediction_id: Mapped[int] = mapped_column(
        ForeignKey("predictions.id", ondelete="CASCADE"), primary_key=True
    )
    film_id: Mapped[int] = mapped_column(
        ForeignKey("films.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    p_fracture: Mapped[float]
    probabilities: Mapped[dict[str, float]]
    evidence: Mapped[bytes]  # each cell's probability of a fracture in 8 bits, row by row; or empty
    evidence_columns: Mapped[int]
