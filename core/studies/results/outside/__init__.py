"""Answers that were collected elsewhere, read from a table."""

from core.studies.results.outside.reader import read_answers

__all__ = ["read_answers"]
