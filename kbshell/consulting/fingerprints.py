"""Telling whether a knowledge base has changed, by what its files mean.

Trained weights can't tell, since they differ between processors. Names, notes, comments, spelling, the language and
the order of rows don't count, since no verdict depends on them.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from kbshell.model.definition import Definition, Form
from kbshell.model.rows import Labelled
from kbshell.model.system import System
from kbshell.prolog.compiling import without_layout
from kbshell.storage.schema import entry_of, to_plain


def fingerprint(definition: Definition) -> str:
    *method, cuts = astuple(definition.method)
    return _digest(definition.form, definition.rules, [definition.references, definition.cases], [*method, *cuts])


def same_source(one: System, other: System) -> bool:
    """Whether both were trained from the same files. Of a snapshot of format 1, the cases and method aren't known."""
    if one.fingerprint and other.fingerprint:
        return one.fingerprint == other.fingerprint
    return _visible(one) == _visible(other)


def _visible(system: System) -> str:
    return _digest(system.form, system.rules.source, [system.references], system.has_cases)


def _digest(form: Form, rules: str, examples: list[Labelled[Any]], further: object) -> str:
    described = [
        to_plain(entry_of(replace(form, language=""))),
        without_layout(rules),
        list(map(len, examples)),
        further,
    ]
    digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode())
    for part in examples:
        digest.update(np.sort(part.identity_array()).tobytes())
    return digest.hexdigest()[:20]


def with_parts(system: System, parts: Mapping[str, System]) -> System:
    """Its fingerprint stands for theirs too."""
    every = "".join(each.fingerprint for each in (system, *parts.values()))
    return (
        replace(system, parts=parts, fingerprint=hashlib.sha256(every.encode()).hexdigest()[:20]) if parts else system
    )
