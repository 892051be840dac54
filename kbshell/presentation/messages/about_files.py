"""Messages about files and folders. A cause starts in lower case, since it follows the file's name."""

from kbshell.presentation.language import later, rows_phrase
from kbshell.presentation.messages.entry import Wording, suggesting

SENTENCES: dict[str, Wording] = {
    # Places
    "located": later("{where}: {cause}"),
    "place_in_file": later("{path}, {place}"),
    "line": later("line {line}"),
    "rows": rows_phrase,
    "column": later("column {column}"),
    "cell": later("row {row}, column {column}"),
    "row_of_file": later("row {row} of {file}"),
    "places": later("{places:and}"),
    # Any file
    "cannot_read": later("can't read it: {reason}."),
    "cannot_write": later("can't write it: {reason}."),
    "cannot_write_folder": later("can't write to it: {reason}."),
    "wrong_encoding": later("the text near {text!r} isn't {encoding}. Save it as UTF-8."),
    "not_text": later("can't read it as text: {reason}. Save it as UTF-8."),
    "no_encoding": later("There is no encoding {name:quoted}. Try utf-8, windows-1252 or windows-1251."),
    "file_too_large": later("it is larger than the limit of {megabytes:,} MB."),
    # Outputs
    "cannot_listen": later("Can't listen on {host}, port {port}: {reason}. Choose another --port or --host."),
    "wrong_ending": later("Can't write {path}: give a name that ends in {endings:or}."),
    "open_csv_instead": later("For CSV, open {path}."),
    "output_is_input": later("{path} is the table being classified. Choose another name for the result."),
    "output_in_knowledge_base": later("it is part of a knowledge base. Choose another name."),
    "output_changed": later(
        "it was changed after kbshell wrote it, so it was left alone. Choose another name, or move it away first."
    ),
    "output_foreign": later(
        "it exists, and kbshell didn't write it, so it was left alone. Choose another name, or move it away first."
    ),
    # Knowledge bases' folders
    "no_knowledge_base": suggesting(
        later("There is no knowledge base {name:quoted}."), later("Give a folder, or a shipped name: {known:or}.")
    ),
    "no_settings": later("{path} is not a knowledge base: it has no kb.toml."),
    "knowledge_base_exists": later("{path} is a knowledge base already. Change it with: kbshell edit {path}"),
    "in_the_way": later("{path} is in the way of a new knowledge base. Choose another folder."),
    "shipped": later("{name} comes with kbshell and stays as it is. Make a copy: kbshell new my-{name} --copy {name}"),
    "changed_on_disk": later("{files:and} changed on the disk after it was read, so nothing was saved."),
    "being_saved": later("another kbshell is saving to it. Try again when that has finished."),
    "close_other_program": later("Nothing was saved. If another program has the file open, close it and try again."),
    "no_saved_change": later("There is no saved change of {path} to undo."),
    "undo_would_lose": later(
        "{files:and} changed outside kbshell since the last save, and undoing would lose that. The files from "
        "before that save are in {path}."
    ),
    "nothing_earlier": later("The last save created {path}, so there is nothing earlier to go back to."),
    "damaged_history": later("this record of a change is damaged. Remove it."),
    # Saved consultations
    "not_a_consultation": later("it is not a saved consultation."),
    "unreadable_consultation": later("it is not a saved consultation, or is damaged: {cause}"),
    "damaged_consultation": later("it is damaged: {cause}"),
    "occupied": later("it exists and isn't a consultation. Choose another name."),
    "snapshot_missing": later("its snapshot {path} is missing. Copy the snapshots folder along with it."),
    "snapshot_altered": later("the snapshot was damaged or altered after it was saved. Restore it from a backup."),
    "snapshot_inconsistent": later("its parts don't fit together ({cause})."),
    "no_such_combination": later("a combination names an answer that doesn't exist"),
    "other_parts": later("its parts don't answer its questions."),
}
