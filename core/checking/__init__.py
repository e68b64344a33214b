"""Suggesting the score that a report should have given, by rules and by trained checks."""
