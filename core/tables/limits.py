"""Limits far above a hospital export, which keep a wrong file from exhausting memory."""

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_CELLS = 50_000_000
HEADER_SEARCH_ROWS = 50
