"""What a report lacks, for the command, the page and the review's editor. It needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.checking.check import Card, Check
from core.checking.clues import concepts_with
from core.checking.explaining import opinion
from core.checking.rules import by_rules
from core.checking.score import Score
from core.checking.use import checks_in_use, reading_check
from core.reading.site import radlex_file, site_reader
from core.reports.cues import Role
from core.reports.reader import Reader, Reading
from core.reports.sections import NARRATIVE
from domain.checking import Basis, Suggestion
from domain.errors import CoxaError

MODELS = "models"  # as in core.workspace, which loads the database's libraries
THRESHOLD = 0.5


@dataclass(frozen=True)
class Checker:
    reader: Reader
    checks: Sequence[Check]
    radlex_reader: Reader  # for the checks that were trained with all of RadLex

    def suggestions(self, report: str) -> list[Suggestion]:
        """Where a trained check and a rule ask for the same score, the check speaks."""
        reading = self.reader.read(report)
        learnt = [each for check in self.checks if (each := self._by_check(check, report, reading))]
        asked = {Score(each.subject).key for each in learnt}
        ruled = by_rules(reading, self.reader.lexicon)
        return [*learnt, *(each for each in ruled if Score(each.subject).key not in asked)]

    def _by_check(self, check: Check, report: str, reading: Reading) -> Suggestion | None:
        card = check.card
        if card.score.is_given(reading) or not _is_familiar(card, reading):
            return None
        reader = self.radlex_reader if card.radlex else self.reader
        found = opinion(check, reader.read(report) if card.radlex else reading, reader.lexicon)
        if found.probability <= THRESHOLD or found.is_blind:
            return None
        message = f"Reports like this one call for {card.score.name}."
        return Suggestion(
            card.score.name, message, found.words, Basis.MODEL, found.probability, check.name, card.synthetic
        )


def site_checker(folder: Path, names: Sequence[str] = ()) -> Checker:
    """With the checks in use in this workspace, unless others are named. The folder need not exist."""
    trained = folder / MODELS
    checks = [reading_check(trained, name) for name in names] or checks_in_use(trained)
    needing = next((check for check in checks if check.card.radlex), None)
    if needing and not radlex_file(folder):
        raise CoxaError(f"{needing.name} was trained with all of RadLex; add that with coxa report radlex.")
    return Checker(site_reader(folder), checks, site_reader(folder, with_radlex=needing is not None))


def _is_familiar(card: Card, reading: Reading) -> bool:
    """Most stroke reports call for ASPECTS, so a model would say the same of a hip or an empty page."""
    named = {each.concept_id for each in reading.mentions if each.section in NARRATIVE}
    sites = named & concepts_with(Role.SITE)
    if any(2 * len(group & card.concepts) <= len(group) for group in (named, sites) if group):
        return False
    return reading.language in card.languages if card.needs_its_language else bool(named)
