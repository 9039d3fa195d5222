"""Dockable panels. A panel adds interaction to a figure, and knows no other panel."""
