"""Exporting the references, to be edited in a spreadsheet."""

from os import PathLike
from pathlib import Path

from kbshell.consulting.parsing import parse
from kbshell.errors import Error, Message
from kbshell.storage import folders, results
from kbshell.storage.open_folder import OpenFolder
from kbshell.tables import roundtrip


def export(kb: str | PathLike[str], output: str | PathLike[str]) -> int:
    """Write the references as a workbook that `import_table` takes back. Returns how many there are."""
    folder = OpenFolder.to_read(kb)
    definition = parse(folder)
    if Path(output).suffix.lower() != ".xlsx":
        instead = Message("open_csv_instead", path=folder.path / folders.REFERENCES)
        raise Error("wrong_ending", path=output, endings=[".xlsx"]).advising(instead)
    with results.writing(Path(output).expanduser(), folders.audience_of(folder.path)) as stream:
        roundtrip.write_workbook(stream, definition.form, definition.references)
    return len(definition.references)
