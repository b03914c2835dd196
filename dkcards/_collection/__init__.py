"""The cards that the user owns."""
