"""All that is drawn: plotting, figures, panels and controls."""
