"""Summarising with T5, and the chat models that teach it."""
