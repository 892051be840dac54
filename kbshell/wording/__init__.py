"""Puts the API's results into words, as documents that any interface can draw."""
