"""Which files a study gives, and their bytes."""

import io
import zipfile
from enum import StrEnum
from pathlib import PurePath

from core.export import to_csv, to_sav, to_xlsx
from core.studies.exports.codebook import with_codebook
from core.studies.exports.imrmc import to_imrmc
from core.studies.exports.tables import SIMULATED, spss_table
from core.studies.protocol import Design, to_toml
from core.studies.record import StudyRecord
from domain.characters import repaired
from domain.errors import CoxaError

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".sav": "application/x-spss-sav",
    ".imrmc": "text/plain",
    ".toml": "application/toml",
    ".html": "text/html",
    ".zip": "application/zip",
}


class Export(StrEnum):
    """The values are the files' names."""

    LONG = "long.csv"
    WIDE = "wide.csv"
    RATERS = "raters.csv"
    ITEMS = "items.csv"
    CODEBOOK = "codebook.csv"
    XLSX = "study.xlsx"
    SPSS = "wide.sav"
    IMRMC = "study.imrmc"
    PROTOCOL = "protocol.toml"
    REPORT = "report.html"
    ZIP = "study.zip"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[PurePath(self).suffix]


_LABELS = {
    Export.LONG: "Answers, long (CSV)",
    Export.WIDE: "Answers, wide (CSV)",
    Export.RATERS: "Raters (CSV)",
    Export.ITEMS: "Items and texts (CSV)",
    Export.CODEBOOK: "Codebook (CSV)",
    Export.XLSX: "All tables (Excel)",
    Export.SPSS: "Answers (SPSS)",
    Export.IMRMC: "Readings (iMRMC)",
    Export.PROTOCOL: "Protocol (TOML)",
    Export.REPORT: "Report (HTML)",
    Export.ZIP: "Everything (ZIP)",
}


def available(record: StudyRecord) -> list[Export]:
    has_truth_and_arms = record.closed and record.protocol.design is Design.CROSSOVER
    return [kind for kind in Export if kind is not Export.IMRMC or has_truth_and_arms]


def export(record: StudyRecord, kind: Export) -> bytes:
    if kind not in available(record):
        raise CoxaError(f"There is no {kind}: only a crossover has one, once it is closed.")
    match kind:
        case Export.XLSX:
            return to_xlsx(*(table.sheet() for table in with_codebook(record).values()))
        case Export.SPSS:
            return _spss(record)
        case Export.IMRMC:
            return to_imrmc(record)
        case Export.PROTOCOL:
            notice = f"# {SIMULATED}\n" if record.simulated else ""
            return repaired(notice + to_toml(record.protocol)).encode()
        case Export.REPORT:
            return _report(record)
        case Export.ZIP:
            return _archive(record)
        case _:
            return to_csv(with_codebook(record)[PurePath(kind).stem].sheet())


def _spss(record: StudyRecord) -> bytes:
    table = spss_table(record)
    notice = f"{SIMULATED}: " if record.simulated else ""
    return to_sav(notice + record.protocol.name, table.variables, table.rows())


def _report(record: StudyRecord) -> bytes:
    # These load SciPy and Plotly, which a page that only lists the files can do without.
    from core.documents import to_html
    from core.studies.results import analyse

    return to_html(analyse(record))


def _archive(record: StudyRecord) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = SIMULATED.encode() if record.simulated else b""
        for kind in available(record):
            if kind is not Export.ZIP:
                packing = zipfile.ZIP_STORED if kind is Export.XLSX else None  # it is an archive itself
                archive.writestr(kind.value, export(record, kind), packing)
    return output.getvalue()
