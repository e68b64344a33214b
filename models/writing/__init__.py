"""Networks that write reports."""
