"""The variables list, alpha, notices and dialogs."""
