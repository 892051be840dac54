"""Results in words, as documents that any interface can draw."""
