"""Softmode: which weights of a linear model can be believed."""
