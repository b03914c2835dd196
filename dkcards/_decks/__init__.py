"""Decks: reading, writing and judging them."""
