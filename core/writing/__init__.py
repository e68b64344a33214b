"""Generated reports: what a generator may learn, how it writes, and the check on what it wrote."""
