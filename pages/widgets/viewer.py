"""The film viewer. Python says what there is to see; the browser does the rest at full resolution."""

from collections.abc import Sequence
from typing import Any

from db import StoredFilm, ViewPrediction
from pages.widgets.formats import percent
from pages.widgets.markup import TEMPLATES, mount

VIEWS = {"LL": "Lateral", "RL": "Lateral"}
SIDES = {"L": "left", "R": "right"}


def viewer(films: Sequence[StoredFilm], predictions: Sequence[ViewPrediction], *, synthetic: bool) -> None:
    prediction_of = {prediction.film_id: prediction for prediction in predictions}
    views = [
        _view(position, film, prediction_of.get(film.id)) for position, film in enumerate(films, start=1)
    ]
    html = TEMPLATES.get_template("viewer.html").render(views=views, synthetic=synthetic)
    mount("viewer", key="viewer", html=html, views=views)


def _view(position: int, film: StoredFilm, prediction: ViewPrediction | None) -> dict[str, Any]:
    view, side = film.header.get("view", ""), film.header.get("laterality", "")
    name = ", ".join(filter(None, (VIEWS.get(view, view), SIDES.get(side, ""))))
    return {
        "title": name or f"View {position}",
        "scores": _scores(prediction) if prediction else "",
        "url": f"/films/{film.id}",
        "rows": film.rows,
        "columns": film.columns,
        "low": film.window_low,
        "high": film.window_high,
        "curve": list(film.window_curve or range(256)),
        "down": film.spacing_down,
        "across": film.spacing_across,
        "scale": film.scale.value,
        "evidence": prediction
        and {"cells": list(prediction.evidence), "columns": prediction.evidence_columns},
    }


def _scores(prediction: ViewPrediction) -> str:
    """All classes but the first, which is no fracture."""
    return " · ".join(
        f"{kind} {percent(share)}" for kind, share in list(prediction.probabilities.items())[1:]
    )
