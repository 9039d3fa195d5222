"""The command line: analyze, select and compare."""
