"""Joining a table's entries to cases. A row that could mean two things is refused, not guessed."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache, partial
from itertools import combinations

from core.intake.entries import Entry
from core.intake.file_names import ANY_FOLDER, bare_name, stated_name
from core.intake.outcome import ImportOutcome
from core.intake.recording import record, would_replace
from core.intake.register import EXAMINATION_KINDS, Key, Register, goes_by_another, keys_of
from core.pseudonyms import Pseudonyms
from db import Case
from domain.errors import CoxaError
from domain.records import IdentifierKind

REMEMBERED_KEYS = 2048  # a row is asked for its own several times in its batch


class Joiner:
    def __init__(self, pseudonyms: Pseudonyms, entries: Sequence[Entry], just_imported: Set[str]) -> None:
        self._pseudonyms = pseudonyms
        self._key = lru_cache(REMEMBERED_KEYS)(partial(Key.of, pseudonyms))
        self._just_imported = just_imported  # codes of the cases whose files came with this table
        files = {stated_name(file) for entry in entries for file in entry.files}
        self._name_uses = Counter(map(bare_name, files))
        self._joined: dict[str, list[Entry]] = defaultdict(list)  # by case code

    def keys(self, entry: Entry) -> list[Key]:
        kinds = (IdentifierKind.FILE, IdentifierKind.AWAITED_FILE)
        of_files = [key for file in entry.files for kind in kinds for key in self._file_keys(file, kind)]
        return [*self._examination_keys(entry), *of_files]

    def join(self, register: Register, entry: Entry, outcome: ImportOutcome) -> Case:
        """Raises CoxaError, having changed nothing, if the entry has no single case."""
        keys = self._examination_keys(entry)
        if not keys and not entry.files:
            raise CoxaError("it has no accession number, study UID, file name or case id")
        found = [self._only(register, entry, key) for key in keys]
        holders = {file: self._holder(register, entry, file, found) for file in entry.files}
        cases = [case for case in dict.fromkeys([*found, *holders.values()]) if case]
        # The case that already has a report or label stays; bare ones dissolve into it.
        cases.sort(key=lambda case: not (case.original or case.labels))
        self._check_is_one_examination(register, entry, cases)
        if cases and not any(found):
            self._check_file_name_suffices(entry, cases[0])

        case = cases[0] if cases else register.create(self.keys(entry)[0])
        for other in cases[1:]:
            register.absorb(case, other)
        register.attach(case, keys)
        for file, holder in holders.items():
            if holder is None:
                register.attach(case, self._file_keys(file, IdentifierKind.AWAITED_FILE))
            elif case.films:  # an upload has now been told its folder, and answers to no other
                stated, *under_any_folder = self._file_keys(file, IdentifierKind.FILE)
                if any(case in register.find(key) for key in under_any_folder):
                    register.detach(case, under_any_folder)
                    register.attach(case, [stated])
        self._joined[case.code].append(entry)
        mentions = [*entry.mentions, *entry.staff.values()]
        register.set_patient(case, entry.patient_id, entry.patient_name, mentions)
        if entry.is_draft and case.original:
            return case
        if not entry.once:
            record(register, case, entry, outcome)
        elif (once := self._key(IdentifierKind.CONTENT, entry.once)) not in keys_of(case):
            register.attach(case, [once])
            record(register, case, entry, outcome)
        return case

    def _examination_keys(self, entry: Entry) -> list[Key]:
        return [self._key(kind, value) for kind, value in entry.keys.items()]

    def _file_keys(self, file: str, kind: IdentifierKind) -> list[Key]:
        names = [stated_name(file)]
        if "/" in names[0] and self._name_uses[bare_name(file)] == 1:
            names.append(ANY_FOLDER + bare_name(file))
        return [self._key(kind, name) for name in names]

    def _holder(self, register: Register, entry: Entry, file: str, found: list[Case | None]) -> Case | None:
        for kind in (IdentifierKind.FILE, IdentifierKind.AWAITED_FILE):
            for key in self._file_keys(file, kind):
                if holder := next((case for case in register.find(key) if case in found), None):
                    return holder
                if holder := self._only(register, entry, key):
                    return holder
        return None

    def _only(self, register: Register, entry: Entry, key: Key) -> Case | None:
        """The one case with this key. Where several have it, the rest of the row may tell them apart."""
        cases, keys = register.find(key), self._examination_keys(entry)
        for fits in (
            lambda case: not register.is_other_patient(case, entry.patient_id),
            lambda case: not any(goes_by_another(case, other) for other in keys),
            lambda case: key.kind is IdentifierKind.FILE and case.code in self._just_imported,
        ):
            cases = list(filter(fits, cases)) or cases
        if len(cases) > 1:
            raise CoxaError(f"{len(cases)} cases have its {key.kind}; add the study UID or the file's folder")
        return cases[0] if cases else None

    def _check_file_name_suffices(self, entry: Entry, case: Case) -> None:
        """The next export has a 1.png too, and its table may come before its films."""
        if case.code not in self._just_imported and would_replace(case, entry, self._pseudonyms):
            raise CoxaError(
                f"only a file name ties it to case {case.code}, which has another report or label; "
                "import the film together with the table"
            )

    def _check_is_one_examination(self, register: Register, entry: Entry, cases: list[Case]) -> None:
        for case in cases:
            if register.is_other_patient(case, entry.patient_id):
                raise CoxaError(f"it matches case {case.code}, which has another patient id")
            for key in self._examination_keys(entry):
                if goes_by_another(case, key):
                    raise CoxaError(f"it matches case {case.code}, which has another {key.kind}")
            for earlier in self._joined[case.code]:
                if field := entry.contradiction(earlier):
                    raise CoxaError(f"it is about the same case as {earlier.source}, but differs in {field}")
        for first, second in combinations(cases, 2):
            other_patient = first.patient and second.patient and first.patient is not second.patient
            own_keys = [key for key in keys_of(second) if key.kind in EXAMINATION_KINDS]
            if other_patient or any(goes_by_another(first, key) for key in own_keys):
                raise CoxaError(f"it matches two different examinations, {first.code} and {second.code}")
        for case in cases[1:]:
            register.check_can_dissolve(case)
