"""A researcher's routes to a study: its preview and its downloads."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.export import Sheet, to_csv
from core.site import public_url
from core.studies.exports import Export, export
from core.studies.loading import load_record
from core.studies.running.blinding import require_insight
from core.studies.running.forms import Form
from core.studies.running.preview import preview
from core.studies.running.progress import link_list
from core.studies.stored import find_study
from core.workspace import open_workspace
from db import Study
from domain.people import Right
from web.rater_page import next_screen, page
from web.routing import download, guarded, sent_form


def show_preview(request: Request) -> Response:
    study = _study(request)
    screen = preview(open_workspace(), study, at=request.query_params.get("at"))
    return page(screen, _preview_address(study), preview=True)


def walk_preview(request: Request) -> Response:
    study, action, ticket = _study(request), request.path_params["action"], sent_form(request, Form).ticket
    if action == "draft":
        return Response(status_code=204)
    place = {"at" if action == "back" else "after": ticket}
    return next_screen(
        lambda: preview(open_workspace(), study, **place), _preview_address(study), preview=True
    )


def download_export(request: Request) -> Response:
    if request.path_params["file"] not in tuple(Export):
        raise HTTPException(404)
    study, kind = _study(request), Export(request.path_params["file"])
    return download(
        export(load_record(open_workspace(), study), kind), _file_name(study, kind), kind.media_type
    )


def download_links(request: Request) -> Response:
    study = find_study(open_workspace(), request.path_params["study"])
    links = link_list(open_workspace(), study, public_url() or str(request.base_url).rstrip("/"))
    sheet = Sheet("Links", ("rater", "name", "link"), [list(link.values()) for link in links])
    return download(to_csv(sheet), _file_name(study, "links.csv"), "text/csv")


def _study(request: Request) -> Study:
    study = find_study(open_workspace(), request.path_params["study"])
    require_insight(open_workspace(), request.state.person, study)
    return study


def _preview_address(study: Study) -> str:
    return f"/study/{study.id}/preview"


def _file_name(study: Study, ending: str) -> str:
    return "-".join([*re.findall(r"[A-Za-z0-9]+", study.name), ending])


ROUTES = [
    guarded("/study/{study:int}/preview", show_preview, Right.STUDY),
    guarded("/study/{study:int}/preview/{action}", walk_preview, Right.STUDY, "POST"),
    guarded("/study/{study:int}/links.csv", download_links, Right.STUDY),
    guarded("/study/{study:int}/exports/{file}", download_export, Right.EXPORT),
]
