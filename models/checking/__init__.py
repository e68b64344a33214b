"""Small learners on tables of features, and their comparison in nested folds (Maros et al. 2021)."""
