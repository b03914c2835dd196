"""The user's own card entries: typed in, asked for, imported and exported."""
