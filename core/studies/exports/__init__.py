"""A study's files, each a pure function of its record."""

from core.studies.exports.files import Export, available, export

__all__ = ["Export", "available", "export"]
