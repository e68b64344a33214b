from core.studies.exports import available
from core.studies.loading import load_record
from core.workspace import open_workspace
from db import Study
from pages.widgets.document import document
from pages.widgets.markup import markup


def render(study: Study) -> None:
    from core.studies.results import analyse  # loads SciPy

    record = load_record(open_workspace(), study)
    markup("studies/downloads.html", key="downloads", study=study, exports=available(record))
    document(analyse(record))
