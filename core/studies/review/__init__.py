"""Everyday review: the built-in study, open to every clinician, on every case."""
