"""Summaries of a report for patients and for clinicians, each checked against the report."""
