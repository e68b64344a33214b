"""The Studies page: a person's own invitations and, for researchers, every study."""

from pages.studies.overview import render

__all__ = ["render"]
