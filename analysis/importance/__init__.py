"""Shares of R²: exact and sampled INEF, groups, other measures."""
