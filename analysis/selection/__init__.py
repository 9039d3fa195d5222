"""Feature selection, one file per method."""
