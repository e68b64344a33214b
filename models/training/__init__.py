"""Training a classifier: one loop, and a learner for each recipe."""
