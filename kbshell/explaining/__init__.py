"""Use cases: why, why not, what if and how, as data."""
