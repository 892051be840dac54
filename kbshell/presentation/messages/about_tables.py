"""Messages about users' tables."""

from collections.abc import Sequence

from kbshell.presentation.language import closest_word, later, say, sentences
from kbshell.presentation.messages.entry import Wording, counting, suggesting


def _missing_columns(names: Sequence[str], first: str, spare: Sequence[str]) -> str:
    close = closest_word(first, spare)
    hint = say("Is it {name}?", name=close) if close else say("Add it, with ? where the answer is unknown.")
    return sentences(say("there is no column for {names:and}.", names=names), hint)


SENTENCES: dict[str, Wording] = {
    # The file
    "not_a_table": later("it is not a table. Save it as CSV, TSV, XLSX, XLS or ODS."),
    "no_sheets": later("it is not a workbook, so it has no sheets. Leave out --sheet."),
    "no_sheet": suggesting(later("there is no sheet {name:quoted}."), later("The sheets are {known:quoted and}.")),
    "several_sheets": later("it has tables on the sheets {sheets:quoted and}. Choose one with --sheet."),
    "unreadable_workbook": later("the workbook can't be read ({reason}). Save it again, without a password."),
    "workbook_too_large": later("it unpacks to more than the limit of {gigabytes} GB. Save it as CSV."),
    "xlsb": later("an XLSB workbook doesn't show kbshell its percentages. Save it as XLSX."),
    "unclosed_quote": later('a quote (") opens and never closes. Close it, or remove it.'),
    "empty_table": later("it is empty. It needs a header row that names the columns."),
    "too_many_columns": later("it has more than the limit of {most:,} columns."),
    "no_header": later("the header is missing: this row holds answers. Add a first row that names each column."),
    "no_rows": later("it has a header and no rows."),
    "ragged_row": counting(
        "it has {n:,} cell and the header has {header}. Look for a missing or extra separator.",
        "it has {n:,} cells and the header has {header}. Look for a missing or extra separator.",
    ),
    # Columns
    "no_column": suggesting(later("there is no column {name:quoted}."), later("The columns are {known:quoted and}.")),
    "missing_columns": _missing_columns,
    "repeated_column": later("two columns are called {name:quoted}. Rename one."),
    "no_category_column": later("there is no column called category. Add it."),
    "no_column_to_test": later("there is no column called category, to test against."),
    "stray_answers": later("it holds answers, but is no question in kb.toml. Add the question, or remove the column."),
    "nameless_column": later(
        "this column has answers and no header. Name it, or leave it out with --drop and its letter."
    ),
    "one_option": later("a choice needs two different answers, and this column has fewer. Leave it out with --drop."),
    "no_answer_columns": later("no column holds answers. Use --keep to take one that was left out."),
    "which_category": later("Which column is the category? It could be {candidates:quoted or}."),
    "no_likely_category": later("Which column is the category? All are yes/no."),
    "name_the_category": later("Name it with --category."),
    "question_as_category": later("{name:quoted} is a question, so it can't be the category."),
    "one_category": later("the column {name:quoted} needs at least two categories."),
    "ranked_incomplete": later("--ranked must list every category, including {categories:and}."),
    # Cells
    "uncalculated_formula": later(
        "this formula was never calculated. Open the file in a spreadsheet, recalculate it, and save it."
    ),
    "spreadsheet_error": later(
        "the cell holds the spreadsheet error {text}. Mend its formula, or write ? for don't know."
    ),
    "ambiguous_percentage": later("{text:quoted} could mean {small:g}% or {large:g}%. Write it with %."),
    "no_item": suggesting(
        later("{name:quoted} is not one of this column's items."), later("Correct it, or add a question for it.")
    ),
    "blank_category": later("the category is blank. Use {categories:or}."),
    "not_a_grade": later("{name:quoted} is not a grade of the scale. List every grade, in order, with --ranked."),
    "probable_slip": later("{name:quoted} is new. Did you mean {close}? If not, add it to kb.toml first."),
    "correct_the_cell": later("Correct the cell, or pass --dont-know with its text, or --choice with this column."),
    "name_the_decimal": later("Or pass --decimal . or --decimal ,"),
    # Importing
    "one_table": later("Give one table: either references or cases."),
    "only_for_references": later("--strict and --first-hit are for a table of references, and not of cases."),
    "question_not_exported": later(
        "{name:quoted} is not the id of an exported question. Add and rename questions with kbshell edit."
    ),
    "question_changed_since_export": later(
        "this question was also changed in the knowledge base after the export. Export again, and repeat the edit."
    ),
    "no_usable_row": later("no row has both a category and a real answer."),
    "no_row_to_test": later("no row has a category to test against."),
    "imported_with_dont_know": later(
        "these rows were imported before, with don't know in place of that option. Undo that with `kbshell refs "
        "undo`, or import into a new folder."
    ),
    "try_as_cases": later("If the rows are observations, import them with --cases."),
    "try_keeping": later("If they differ in {columns:quoted or}, which was left out, add --keep with it."),
    "reference_emptied": later("this reference has lost its category or its answers. Fill them in, or delete the row."),
    "changed_since_export": later(
        "this reference was also changed in the knowledge base after the export. Export again, and repeat the edit."
    ),
    # Writing
    "sheet_full": later("A sheet holds {rows:,} rows and {columns:,} columns. Use a CSV file."),
    "cell_too_long": later(
        "Row {row}, column {column} would hold {length:,} characters, {text:quoted}, and a workbook's cell takes "
        "{most:,}. Nothing was written. Shorten the text, or use a CSV file."
    ),
    "text_too_long": later("{text:quoted} is longer than the limit of {most:,} characters. Nothing was saved."),
    "nothing_to_order": suggesting(
        later("--ordered names no column: {name:quoted}."), later('Write it as: --ordered "COLUMN=low,middle,high".')
    ),
    "order_unknown": later(
        'List all the options of {question} from low to high, as in --ordered "{question}=A,B,C". It has {options:and}.'
    ),
    "option_needs_place": later(
        "{option:quoted} is a new option of {question}, whose options are in order. List them all, with --ordered "
        '"{question}=A,B,C".'
    ),
}
