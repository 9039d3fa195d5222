"""Export all, and the report."""
