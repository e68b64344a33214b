"""Importing films and tables as cases, with identifiers replaced on the way in."""

from core.intake.importing import run_import
from core.intake.mapping import TableOptions
from core.intake.outcome import ImportOutcome, Problem

__all__ = ["ImportOutcome", "Problem", "TableOptions", "run_import"]
