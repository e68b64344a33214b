"""The shared words: enums and frozen values."""
