"""A rater's screen as HTML. It is one plain page with a small script: it opens at once on a phone."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response

from core.studies.protocol import Ask
from core.studies.running.forms import UnansweredError
from core.studies.running.screens import Screen
from core.studies.running.wording import wording
from core.workspace import UnwritableError
from domain.findings import Language
from pages.widgets.markup import TEMPLATES, static
from pages.widgets.viewer import pixels_of, viewer_data


def page(screen: Screen, address: str, *, preview: bool = False, **context: object) -> Response:
    """`address` is where its forms go."""
    script, style, policy = _assets(has_films=screen.has_films)
    html = TEMPLATES.get_template("rater/page.html").render(
        screen=screen,
        say=wording(screen.language),
        content=Markup(_content(screen, address, preview, context)),
        address=address,
        script=Markup(script),
        style=Markup(style),
    )
    framing = "'self'" if preview else "'none'"
    return HTMLResponse(html, headers={"Content-Security-Policy": f"{policy}; frame-ancestors {framing}"})


def next_screen(after: Callable[[], Screen], address: str, *, preview: bool = False) -> Response:
    """The answer to a form: the screen that follows, or the question that is still open."""
    try:
        return JSONResponse({"html": _content(after(), address, preview, {})})
    except UnansweredError as error:
        return JSONResponse({"message": str(error), "key": error.key}, 422)
    except UnwritableError as error:  # the page says so in the study's language
        return PlainTextResponse(str(error), 503)


def _content(screen: Screen, address: str, preview: bool, context: dict[str, object]) -> str:
    viewer: dict[str, Any] | None = None
    if screen.exhibit and screen.exhibit.films:
        viewer = viewer_data(
            screen.exhibit.films,
            screen.exhibit.prediction.views if screen.exhibit.prediction else [],
            synthetic=screen.exhibit.synthetic,
            language=screen.language,
            under=None if preview else f"{address}/films/{screen.ticket}",
        )
        ahead = screen.ahead
        viewer["ahead"] = pixels_of(ahead.films, f"{address}/films/{ahead.ticket}") if ahead else []
    return TEMPLATES.get_template("rater/screen.html").render(
        {"resume": None} | context,
        screen=screen,
        say=wording(screen.language),
        asked={each.key: _question(each, screen) for each in screen.questions},
        viewer=viewer,
        preview=preview,
    )


def _question(question: Ask, screen: Screen) -> Markup:
    if value := screen.fields.get(question.key):
        return _question_html(question, value, screen.language)
    return _unanswered(question.model_dump_json(), screen.language)


@lru_cache(256)
def _unanswered(question: str, language: Language) -> Markup:
    """They are most of an item's page, and the same for every item."""
    return _question_html(Ask.model_validate_json(question), "", language)


def _question_html(question: Ask, value: str, language: Language) -> Markup:
    template = TEMPLATES.get_template("rater/question.html")
    return Markup(template.render(question=question, value=value, say=wording(language)))


@cache
def _assets(*, has_films: bool) -> tuple[str, str, str]:
    parts = ("viewer", "rater") if has_films else ("rater",)
    script = "".join(static(f"{part}.js") for part in parts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; form-action 'none'; base-uri 'none'"
    )
    return script, "".join(static(f"{part}.css") for part in ("common", *parts)), policy
