"""Report text: written from findings, and read."""
