"""A study's results, as a pure function of its record."""

from core.studies.results.outside import read_answers
from core.studies.results.report import analyse

__all__ = ["analyse", "read_answers"]
