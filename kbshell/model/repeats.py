"""Telling which of the examples offered for import are there already."""

import numpy as np

from kbshell.model.descriptions import References
from kbshell.model.rows import Examples

_TELLING = 20  # Fewer cases than this could start a new file by chance.


def new_references(present: References, offered: References) -> References:
    """A reference is there already if one has its answers and category."""
    known = set(present.identities())
    return offered.take(np.flatnonzero([key not in known for key in offered.identities()]))


def new_cases(present: Examples, offered: Examples) -> Examples:
    """Equal cases are common, so only whole files count: one imported before, or one that has grown since."""
    if not len(present):
        return offered
    old, new = (np.array(list(map(hash, part.identities()))).view(np.uint64) for part in (present, offered))
    sums = np.concatenate([np.zeros(1, np.uint64), old.cumsum()])
    if len(new) <= len(old) and (sums[len(new) :] - sums[: -len(new)] == new.sum()).any():
        return offered.take(np.arange(0))
    # The file has grown if it starts with the latest cases.
    overlap = min(len(old), len(new))
    lengths = np.flatnonzero(old[::-1][:overlap].cumsum() == new[:overlap].cumsum()) + 1
    longest = int(lengths.max(initial=0))
    return offered.take(np.arange(longest, len(new))) if longest >= min(_TELLING, max(3, len(old))) else offered
