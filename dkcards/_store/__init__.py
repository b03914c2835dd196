"""The user's database: own cards, synced cards and the collection."""
