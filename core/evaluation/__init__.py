"""How well a model does, as a pure function of its scores on a test set."""
