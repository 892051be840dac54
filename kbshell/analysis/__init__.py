"""Use cases: classifying a table, measuring accuracy, checking, and finding groups."""
