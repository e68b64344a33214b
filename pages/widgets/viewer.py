"""The film viewer. Python says what there is to see; the browser does the rest at full resolution."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.studies.running.wording import wording
from db import StoredFilm, ViewPrediction
from domain.findings import Language
from pages.widgets.formats import percent
from pages.widgets.markup import TEMPLATES, mount

LATERAL_VIEWS = ("LL", "RL")


def viewer(
    films: Sequence[StoredFilm],
    predictions: Sequence[ViewPrediction],
    *,
    synthetic: bool,
    ahead: Sequence[int] = (),
) -> None:
    """`ahead` are the ids of the films that are likely to come next."""
    scores = {prediction.film_id: _scores(prediction) for prediction in predictions}
    mount(
        "viewer",
        key="viewer",
        ahead=[f"/films/{each}" for each in ahead],
        **viewer_data(films, predictions, synthetic=synthetic, captions=scores),
    )


def viewer_data(
    films: Sequence[StoredFilm],
    predictions: Sequence[ViewPrediction],
    *,
    synthetic: bool,
    language: Language = Language.ENGLISH,
    captions: Mapping[int, str] | None = None,
    under: str | None = None,
) -> dict[str, Any]:
    """What viewer.js takes. `under` an address, films go by position, which tells nothing."""
    say, prediction_of = wording(language), {prediction.film_id: prediction for prediction in predictions}
    views = [
        {
            "title": _title(film, say) or say["view"].format(number=position + 1),
            "caption": (captions or {}).get(film.id, ""),
            "url": f"{under}/{position}" if under else f"/films/{film.id}",
            **_view(film, prediction_of.get(film.id)),
        }
        for position, film in enumerate(films)
    ]
    return {
        "html": TEMPLATES.get_template("viewer.html").render(views=views, synthetic=synthetic, say=say),
        "views": views,
    }


def _title(film: StoredFilm, say: Mapping[str, str]) -> str:
    view, side = (
        film.header.get("view", ""),
        {"L": say["left"], "R": say["right"]}.get(film.header.get("laterality", "")),
    )
    return ", ".join(filter(None, (say["lateral"] if view in LATERAL_VIEWS else view, side)))


def _view(film: StoredFilm, prediction: ViewPrediction | None) -> dict[str, Any]:
    return {
        "rows": film.rows,
        "columns": film.columns,
        "low": film.window_low,
        "high": film.window_high,
        "curve": list(film.window_curve or range(256)),
        "down": film.spacing_down,
        "across": film.spacing_across,
        "scale": film.scale.value,
        "evidence": {"cells": list(prediction.evidence), "columns": prediction.evidence_columns}
        if prediction and prediction.evidence
        else None,
    }


def _scores(prediction: ViewPrediction) -> str:
    """All classes but the first, which is no fracture."""
    return " · ".join(
        f"{kind} {percent(share)}" for kind, share in list(prediction.probabilities.items())[1:]
    )
