"""All that follows from one QR: the spectrum, ridge, uncertainty, toy models."""
