"""Describe a plot once; paint it on the screen, a PNG, an SVG or a PDF."""
