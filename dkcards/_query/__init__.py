"""The query language that search, odds and the collection share."""
