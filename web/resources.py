"""Films and downloads. Streamlit's own media route is open to every user, so these have theirs."""

from datetime import date

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.access import log
from core.audit.kept import kept_audit
from core.documents import to_html
from core.export import Sheet, to_csv
from core.studies.review.ratings import Format, export_ratings
from core.studies.review.reviews import film_digest
from core.workspace import open_workspace
from domain.people import Right
from web.routing import download, film_response, guarded

MEDIA_TYPES = {
    Format.CSV: "text/csv",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def film(request: Request) -> Response:
    return film_response(
        request, film_digest(open_workspace(), request.state.person, request.path_params["film"])
    )


def ratings(request: Request) -> Response:
    if (extension := request.path_params["extension"]) not in MEDIA_TYPES:
        raise HTTPException(404)
    file_format = Format(extension)
    content = export_ratings(open_workspace(), file_format, request.state.person)
    return download(content, f"coxa-ratings-{date.today()}.{file_format}", MEDIA_TYPES[file_format])


def audit_report(request: Request) -> Response:
    if (audit := kept_audit(open_workspace(), request.path_params["key"])) is None:
        raise HTTPException(404)
    return download(to_html(audit.whole_report), f"coxa-audit-{audit.result.audited_on}.html", "text/html")


def access_log(request: Request) -> Response:
    rows = [
        (str(each.at), each.who, each.deed.value, each.what)
        for each in log.entries(open_workspace(), log.Search())
    ]
    return download(to_csv(Sheet("Log", log.COLUMNS, rows)), f"coxa-log-{date.today()}.csv", "text/csv")


ROUTES = [
    guarded("/films/{film:int}/{part}", film, Right.REVIEW),
    guarded("/exports/ratings.{extension}", ratings, Right.EXPORT),
    guarded("/exports/log.csv", access_log, Right.MANAGE),
    guarded("/audits/{key}.html", audit_report, Right.TRAIN),
]
