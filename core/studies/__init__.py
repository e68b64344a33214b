"""Asking people about cases, and what they answered. Everyday review is the built-in study."""
