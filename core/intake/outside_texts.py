"""Importing what other systems wrote about cases, for studies to use as arms."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session, selectinload

from core.intake import columns as vocabulary
from core.intake.entries import EXAMINATION_KEYS, Cells
from core.intake.file_names import stated_name
from core.intake.register import Key
from core.intake.scrubbing import scrub
from core.intake.text_columns import SYSTEM_COLUMNS, TextColumns
from core.pseudonyms import Pseudonyms
from core.reports.language import guess_language
from core.tables import read_table
from core.workspace import Workspace
from db import Case, Identifier, Text
from domain.errors import CoxaError
from domain.records import IdentifierKind, TextKind
from domain.wording import bare, counted

KEY_KINDS = EXAMINATION_KEYS | {"file": IdentifierKind.FILE}
MAX_SYSTEMS = 50
CASES_A_QUERY = 500


@dataclass
class OutsideTexts:
    systems: Counter[str] = field(default_factory=Counter)  # with their numbers of texts
    unmatched_lines: list[int] = field(default_factory=list)
    unused_columns: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        read = ", ".join(
            f"{counted(count, 'text')} from '{system}'" for system, count in self.systems.items()
        )
        said = [f"Read {read}."]
        if lines := self.unmatched_lines:
            said.append(f"No case was found for {counted(len(lines), 'row')}, from line {lines[0]}.")
        if self.unused_columns:
            said.append(f"Columns left out: {', '.join(self.unused_columns)}.")
        return " ".join(said)


def import_outside_texts(workspace: Workspace, path: Path, *, encoding: str | None = None) -> OutsideTexts:
    """All or nothing. A system's changed text on a case becomes its next version."""
    table = read_table(path, encoding=encoding, expected={*vocabulary.ALL_SPELLINGS, *SYSTEM_COLUMNS})
    columns = vocabulary.match_columns(table)
    if not columns.keys() & KEY_KINDS:
        raise CoxaError(
            f"{table.name} has no column that says which case a text is about; "
            "name one case, accession_number, study_uid or file."
        )
    layout = TextColumns.of(table, columns)
    outcome = OutsideTexts(unused_columns=layout.unused)
    spellings = {bare(system): system for system in outside_systems(workspace)}
    texts: dict[int, dict[str, str]] = defaultdict(dict)
    with workspace.read() as session:
        finder = _Finder(session, workspace.pseudonyms)
    for row, stated, body in layout.texts(table):
        cells, system = Cells(table.name, row, columns), spellings.setdefault(bare(stated), stated)
        if (case_id := finder.case_of(cells)) is None:
            outcome.unmatched_lines.append(cells.row.line)
        elif texts[case_id].setdefault(system, body) != body:
            raise cells.error(f"'{system}' has another text on this case in an earlier line")
    outcome.unmatched_lines = sorted(set(outcome.unmatched_lines))
    outcome.systems.update(system for by_system in texts.values() for system in by_system)
    if not texts:
        raise CoxaError(f"No text in {table.name} is about a case in this workspace; import the cases first.")
    if len(outcome.systems) > MAX_SYSTEMS:
        raise CoxaError(f"{table.name} names {len(outcome.systems):,} systems; the limit is {MAX_SYSTEMS}.")
    with workspace.write() as session:
        related = [selectinload(each) for each in (Case.texts, Case.identifiers, Case.patient)]
        for ids in batched(texts, CASES_A_QUERY):
            for case in session.scalars(select(Case).where(Case.id.in_(ids)).options(*related)):
                for system, body in texts[case.id].items():
                    _append(case, system, scrub(body, case, workspace.pseudonyms))
    return outcome


def outside_systems(workspace: Workspace) -> list[str]:
    named = select(Text.writer).where(Text.kind == TextKind.OUTSIDE).group_by(Text.writer)
    with workspace.read() as session:
        return list(session.scalars(named.order_by(func.min(Text.id))))


class _Finder:
    def __init__(self, session: Session, pseudonyms: Pseudonyms) -> None:
        self._pseudonyms = pseudonyms
        self._by_code = dict(session.execute(select(Case.code, Case.id)).all())
        self._by_digest: dict[str, set[int]] = defaultdict(set)
        known = select(Identifier.digest, Identifier.case_id).where(Identifier.kind.in_(KEY_KINDS.values()))
        for digest, case_id in session.execute(known):
            self._by_digest[digest].add(case_id)

    def case_of(self, cells: Cells) -> int | None:
        """By Coxa's code, or by what the case went by when it was imported."""
        if coded := self._by_code.get(cells.text("case_id").upper()):
            return coded
        stated = {kind: cells.identifier(name) for name, kind in KEY_KINDS.items()}
        if file := stated[IdentifierKind.FILE]:
            stated[IdentifierKind.FILE] = stated_name(file)
        digests = (Key.of(self._pseudonyms, kind, value).digest for kind, value in stated.items() if value)
        found = [self._by_digest[digest] for digest in digests if digest in self._by_digest]
        if found and len(cases := set.intersection(*found)) != 1:
            raise cells.error("it matches several cases; use the codes that `coxa cases` lists")
        return cases.pop() if found else None


def _append(case: Case, system: str, body: str) -> None:
    earlier = [text for text in case.texts if text.kind is TextKind.OUTSIDE and text.writer == system]
    if not earlier or earlier[-1].body != body:
        version, language = str(len(earlier) + 1), guess_language(body)
        case.texts.append(
            Text(kind=TextKind.OUTSIDE, writer=system, version=version, language=language, body=body)
        )
