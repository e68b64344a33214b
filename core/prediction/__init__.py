"""Fracture models: finding, training and applying them."""
