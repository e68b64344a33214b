"""An upload as a file, for as long as a page needs it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.jobs import stage_uploads
from core.workspace import open_workspace


@contextmanager
def staged(upload: UploadedFile) -> Iterator[Path]:
    (path,) = stage_uploads(open_workspace(), [(upload.name, upload.getvalue())])
    try:
        yield path
    finally:
        shutil.rmtree(path.parent)
