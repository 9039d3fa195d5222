"""Settings, the table of steps, its cache, and results as JSON, CSV and project files."""
