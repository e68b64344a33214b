"""Results go to stdout; progress and remarks to stderr."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from domain.progress import Progress

if TYPE_CHECKING:
    from core.documents import Document

LOG_SECONDS = 5


def remark(text: object) -> None:
    print(_printable(str(text)), file=sys.stderr, flush=True)


def show(text: str) -> None:
    print(_printable(text), flush=True)


def print_json(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, default=str), flush=True)


def print_records(records: Iterable[Mapping[str, Any]], widths: Mapping[str, int], *, as_json: bool) -> None:
    """As JSON Lines, or as a table of the columns in `widths`. Either way it streams."""
    if not as_json:
        show("  ".join(name.ljust(width) for name, width in widths.items()).rstrip())
    for record in records:
        if as_json:
            print_json(record)
        else:
            show("  ".join(_cell(record[name], width) for name, width in widths.items()).rstrip())


def print_document(document: Document, *, as_json: bool, html: Path | None = None) -> None:
    from core.documents import to_html, to_records, to_text
    from core.files import write_whole

    if html:
        write_whole(html, to_html(document))
    if not as_json:
        show(to_text(document))
    for record in to_records(document) if as_json else ():
        print_json(record)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Bars on a terminal; in a log, a line every few seconds."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=console.Console(stderr=True), redirect_stdout=sys.stdout.isatty()
    ) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield report


def _logged_progress() -> Progress:
    due = time.monotonic() + LOG_SECONDS

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + LOG_SECONDS
            remark(f"{stage}: {done:,} of {total:,}")

    return report


def _cell(value: object, width: int) -> str:
    text = (
        "" if value is None else f"{value:.3f}" if isinstance(value, float) else " ".join(str(value).split())
    )
    return text.ljust(width) if len(text) <= width else f"{text[: width - 3]}..."


def _printable(text: str) -> str:
    """A report or file name must not steer the terminal, or fail to print on it."""
    if not text.isprintable():
        text = "".join(
            character if character.isprintable() or character == "\n" else "?" for character in text
        )
    return text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)
