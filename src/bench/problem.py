"""Gaussian kernel ridge on Friedman's first function, with standardised features."""

DIMENSION = 16
BANDWIDTH = 4.0
LAMBDA = 1e-6
