"""An upload as a file, for as long as a job or a page needs it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.jobs import stage_uploads
from core.workspace import open_workspace

AFTER_UPLOADS = "after_uploads"  # the key of buttons that app.css hides until every upload has arrived


def for_a_job(upload: UploadedFile) -> Path:
    """The job removes it when it ends."""
    return stage_uploads(open_workspace(), [(upload.name, upload.getvalue())])[0]


@contextmanager
def staged(upload: UploadedFile) -> Iterator[Path]:
    path = for_a_job(upload)
    try:
        yield path
    finally:
        shutil.rmtree(path.parent)
