"""Seeded synthetic hip examinations: planted findings, two DICOM films and a radiologist's report."""

from core.demo.synthetic.case import SyntheticCase
from core.demo.synthetic.dicom import SyntheticFilm, write_films
from core.demo.synthetic.sampling import draw_case

__all__ = ["SyntheticCase", "SyntheticFilm", "draw_case", "write_films"]
