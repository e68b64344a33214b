"""Training a report generator on a workspace's reports, and testing it."""
