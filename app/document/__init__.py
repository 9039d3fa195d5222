"""The open project, its history, and background work."""
