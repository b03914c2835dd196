"""Experiments that play many seeded games on the engine."""
