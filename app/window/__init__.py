"""The window. It only wires things together."""
