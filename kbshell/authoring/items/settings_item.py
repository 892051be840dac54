"""What holds for the whole knowledge base."""

from dataclasses import replace
from typing import get_args

from kbshell.authoring.draft import Draft
from kbshell.authoring.items.fields import Fields, ItemKind, flag, put
from kbshell.errors import Error, Message
from kbshell.model.definition import Publishable, method_named, mode_named
from kbshell.model.points import points_fault
from kbshell.model.question_keys import numbers_in, numbers_text
from kbshell.prolog.compiling import compile_rules
from kbshell.speaking import ENGLISH
from kbshell.storage.folders import RULES


def _read(draft: Draft, _: str) -> Fields:
    """On a `scale`, the best grade is the first, the last, or left to be worked out."""
    form, method, names = draft.form, draft.definition.method, draft.form.categories
    return {
        "title": form.title,
        "language": "" if form.language == ENGLISH else form.language,
        "mode": form.mode,
        "strict": flag(form.strict),
        "scale": {names[0]: "first", names[-1]: "last"}.get(names.best, "ranked") if names.ranked else "",
        "hide_candidates": flag(form.hide_candidates),
        **{f"publish_{what}": flag(what in form.publish) for what in get_args(Publishable)},
        "method": method.name,
        "cuts": numbers_text(method.cuts),
        "rules": "\n".join(draft.definition.rules.splitlines()).strip(),
    }


def _change(draft: Draft, key: str, changes: Fields) -> str:
    fields, definition, names = {**_read(draft, key), **changes}, draft.definition, draft.form.categories
    best = {"first": names[0], "last": names[-1]}.get(fields["scale"], "")
    form = replace(
        definition.form,
        title=fields["title"],
        language=fields["language"],
        mode=mode_named(fields["mode"]),
        strict=bool(fields["strict"]),
        categories=replace(names, ranked=bool(fields["scale"]), best=best) if "scale" in changes else names,
        hide_candidates=bool(fields["hide_candidates"]),
        publish=tuple(what for what in get_args(Publishable) if fields[f"publish_{what}"]),
    )
    method = replace(definition.method, name=method_named(fields["method"]), cuts=numbers_in("cuts", fields["cuts"]))
    if method.name == "points" and (fault := points_fault(form, method.cuts)):
        raise Error("invalid_form", cause=fault)
    rules = definition.rules
    if "rules" in changes:
        rules = changes["rules"] and changes["rules"] + "\n"
        compile_rules(rules, form, RULES)
    put(draft, replace(definition, form=form, method=method, rules=rules))
    return key


SETTINGS_ITEM = ItemKind(_read, lambda _: Message("the_settings"), change=_change)
