"""The confounder audit (Badgeley et al. 2019): does a model see the fracture, or the scanner?"""
