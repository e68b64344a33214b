"""What has been chosen on the page so far."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.intake import TableOptions
from core.jobs import ImportRequest
from domain.intake import PacsQuery


@dataclass
class Form:
    films: list[UploadedFile] = field(default_factory=list)
    folder: str = ""
    pacs: PacsQuery | None = None
    fracatlas: bool = False
    table: UploadedFile | None = None
    options: TableOptions = field(default_factory=TableOptions)

    @property
    def is_empty(self) -> bool:
        return not (self.films or self.folder or self.pacs or self.fracatlas or self.table)

    def request(self, films: list[Path], table: Path | None) -> ImportRequest:
        """With the uploads as they were staged."""
        return ImportRequest(
            paths=[*films, *([Path(self.folder).expanduser()] if self.folder else [])],
            pacs=self.pacs,
            fracatlas=self.fracatlas,
            table=table,
            date_order=self.options.date_order,
            columns=dict(self.options.columns),
        )


def key(name: str) -> str:
    return f"import_{st.session_state.get('imports_started', 0)}_{name}"


def clear() -> NoReturn:
    """New keys give new, empty widgets."""
    st.session_state.imports_started = st.session_state.get("imports_started", 0) + 1
    st.rerun()
