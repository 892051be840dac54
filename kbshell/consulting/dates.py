"""A consultation's date, as people type it."""

import re
from datetime import datetime

from kbshell.errors import AnswerError


def read_date(text: str) -> str:
    """In ISO form, and without a time unless it has one."""
    iso = re.sub(r"^(\d\d?)\.(\d\d?)\.(\d{4})", r"\3-\2-\1", text.strip())
    iso = re.sub(r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)", lambda day: f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}", iso)
    try:
        moment = datetime.fromisoformat(iso)
    except ValueError:
        raise AnswerError("bad_date", text=text) from None
    return moment.isoformat(timespec="seconds").removesuffix("T00:00:00")
