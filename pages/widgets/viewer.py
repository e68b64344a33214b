"""The film viewer. Python says what there is to see; the browser does the rest at full resolution."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.studies.running.wording import wording
from core.workspace import open_workspace
from db import StoredFilm, ViewPrediction
from domain.findings import Language
from pages.widgets.formats import percent
from pages.widgets.markup import TEMPLATES

LATERAL_VIEWS = ("LL", "RL")


def viewer_data(
    films: Sequence[StoredFilm],
    predictions: Sequence[ViewPrediction],
    *,
    synthetic: bool,
    language: Language = Language.ENGLISH,
    captions: Mapping[int, str] | None = None,
    under: str | None = None,
) -> dict[str, Any]:
    """What viewer.js takes, with the `pixels_of` the films to load `ahead`."""
    say, prediction_of = wording(language), {prediction.film_id: prediction for prediction in predictions}
    views = [
        {
            "title": _title(film, say) or say["view"].format(number=position + 1),
            "caption": (captions or {}).get(film.id, ""),
            **pixels,
            **_view(film, prediction_of.get(film.id)),
        }
        for position, (film, pixels) in enumerate(zip(films, pixels_of(films, under), strict=True))
    ]
    return {
        "html": TEMPLATES.get_template("viewer.html").render(views=views, synthetic=synthetic, say=say),
        "views": views,
    }


def pixels_of(films: Sequence[StoredFilm], under: str | None = None) -> list[dict[str, Any]]:
    """`under` an address, films go by position, which tells nothing."""
    urls = [f"{under}/{position}" if under else f"/films/{film.id}" for position, film in enumerate(films)]
    return [
        {"url": url, "edition": _edition(film, url), "rows": film.rows, "columns": film.columns}
        for url, film in zip(urls, films, strict=True)
    ]


def scores_of(predictions: Sequence[ViewPrediction]) -> dict[int, str]:
    """Each film's caption: all classes but the first, which is no fracture."""
    return {
        each.film_id: " · ".join(
            f"{kind} {percent(share)}" for kind, share in list(each.probabilities.items())[1:]
        )
        for each in predictions
    }


def _edition(film: StoredFilm, url: str) -> str:
    """Changes when a mask replaces the file. Keyed, so it tells neither its date nor where else it shows."""
    workspace = open_workspace()
    try:
        file = workspace.pixels_file(film.digest).stat()
    except OSError:  # the viewer says that it cannot be loaded
        return ""
    return workspace.pseudonyms.digest("edition", f"{url} {film.digest} {file.st_mtime_ns} {file.st_size}")


def _title(film: StoredFilm, say: Mapping[str, str]) -> str:
    view, side = (
        film.header.get("view", ""),
        {"L": say["left"], "R": say["right"]}.get(film.header.get("laterality", "")),
    )
    return ", ".join(filter(None, (say["lateral"] if view in LATERAL_VIEWS else view, side)))


def _view(film: StoredFilm, prediction: ViewPrediction | None) -> dict[str, Any]:
    return {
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
