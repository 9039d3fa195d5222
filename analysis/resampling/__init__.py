"""Resampling plans, the bootstrap and cross-validation."""
