import csv
import io

from core.studies.exports import Export, export
from core.studies.loading import load_record
from core.studies.review.ratings import Format, export_ratings
from core.studies.stored import list_studies


def exports_of(workspace):
    """Every answer in a workspace, as rows by column."""
    files = {
        study.name: export(load_record(workspace, study), Export.LONG) for study in list_studies(workspace)
    }
    files["review"] = export_ratings(workspace, Format.CSV)
    return {name: list(csv.DictReader(io.StringIO(each.decode("utf-8-sig")))) for name, each in files.items()}
