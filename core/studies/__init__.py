"""Asking people about cases, and what they answered."""
