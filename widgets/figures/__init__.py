"""One function for each figure, from results and a view to plots."""
