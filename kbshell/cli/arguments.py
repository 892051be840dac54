"""Every command's arguments. This imports nothing heavy, so --help and usage errors are instant."""

from argparse import ArgumentParser

DEFAULT_KB = "production-system"
_KB = "a knowledge base: a folder, or a shipped name"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="kbshell", description="An expert-system shell that learns. With no command, it opens a shell."
    )
    parser.set_defaults(handler="shell:shell")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    summaries: dict[str, str] = {}
    parser.set_defaults(summaries=summaries)

    def command(name: str, handler: str, summary: str, kb: bool = True, json: bool = True) -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        sub.set_defaults(handler=handler)
        summaries[name] = summary
        if kb:
            sub.add_argument("kb", metavar="KB", help=_KB)
        if json:
            sub.add_argument("--json", action="store_true", help="print one JSON object")
        return sub

    consult = command("consult", "consult:consult", "answer questions and get a verdict", kb=False)
    consult.add_argument("kb", metavar="KB", nargs="?", help=f"{_KB} (default: {DEFAULT_KB})")
    mode = consult.add_mutually_exclusive_group()
    for name, help in (("all", "ask every question, in order"), ("quick", "stop when the verdict is nearly certain")):
        mode.add_argument(f"--{name}", dest="mode", action="store_const", const=name, help=help)
    consult.add_argument("--answers", metavar="LIST", help='answers in question order, such as "yes,no,?"')
    consult.add_argument("--why", action="store_true", help="with --answers, print the explanation too")
    consult.add_argument("--subject", help="who or what the consultation is about")
    consult.add_argument("--resume", metavar="FILE", help="go on with a saved consultation")
    consult.add_argument("--save", metavar="FILE", help="save here, and not in the sessions folder")

    why = command("why", "why:why", "explain a saved consultation", kb=False)
    why.add_argument("file", metavar="FILE", nargs="?", help="a saved consultation (default: the latest)")
    ask = why.add_mutually_exclusive_group()
    ask.add_argument("--not", dest="why_not", metavar="CATEGORY", help="what stands against a category")
    ask.add_argument(
        "--what-if", metavar="QUESTION=ANSWER", nargs="*", help="one change, or all that alter the verdict"
    )
    ask.add_argument("--scores", metavar="CATEGORY", nargs="?", const="", help="what each answer contributed")
    ask.add_argument("--how", metavar="FINDING", help="a finding's proof")
    ask.add_argument("--prove", metavar="GOAL", help="solve a Prolog goal")
    ask.add_argument("--trace", action="store_true", help="every rule, and whether it holds")
    ask.add_argument("--rules", action="store_true", help="the expert's rules as they were")

    rules = command("rules", "why:rules", "learn rules from the references and cases")
    rules.add_argument("--prolog", action="store_true", help="print them as a Prolog file")

    command("sessions", "consult:sessions", "list the saved consultations", kb=False)

    train = command("train", "train:train", "train a knowledge base and show its weights")
    train.add_argument("--method", default="", help="a learning method, in place of the one in kb.toml")
    train.add_argument("--trace", action="store_true", help="print each presentation of the classic method")

    import_ = command("import", "classify:import_", "create or extend a knowledge base from a table")
    source = import_.add_mutually_exclusive_group(required=True)
    source.add_argument("--references", metavar="TABLE", help="answer sets that must each get their category")
    source.add_argument("--cases", metavar="TABLE", help="observed cases, which may be noisy")
    import_.add_argument("--category", metavar="COLUMN", default="", help="the column with the categories")
    import_.add_argument("--ranked", metavar="A,B,...", default="", help="the categories are these grades, in order")
    import_.add_argument("--transpose", action="store_true", help="the questions run down the side")
    import_.add_argument("--again", action="store_true", help="add cases even if they were imported before")
    import_.add_argument("--dry-run", action="store_true", help="only show how the table would be read")
    _table_options(import_)

    classify = command("classify", "classify:classify", "give a verdict for each row of a table")
    classify.add_argument("table", metavar="TABLE", help="a CSV, TSV, XLSX, XLS or ODS file")
    classify.add_argument("-o", "--output", metavar="OUT", help="a .csv, .xlsx or .jsonl file (default: CSV on stdout)")
    classify.add_argument("--why", action="store_true", help="add each row's reason")

    evaluate = command("evaluate", "classify:evaluate", "measure how often the verdict is right")
    evaluate.add_argument("--test", metavar="TABLE", help="labelled rows to test on, in place of cross-validation")
    evaluate.add_argument("--compare", action="store_true", help="try every learning method")

    discover = command("discover", "discover:discover", "group unlabelled answers, and propose categories")
    discover.add_argument(
        "table", metavar="TABLE", nargs="?", help="answers to group (default: the saved consultations)"
    )
    methods = ["birth-and-death", "threshold", "maximin", "k-means"]
    discover.add_argument("--method", choices=methods, default="", help="the default needs no parameter")
    discover.add_argument(
        "--threshold", type=float, metavar="T", help="threshold: the greatest distance to a prototype"
    )
    discover.add_argument(
        "--fraction", type=float, metavar="F", help="maximin: of the mean distance between prototypes"
    )
    discover.add_argument("-k", "--groups", type=int, metavar="K", help="k-means: this many groups, from random starts")
    discover.add_argument("--starts", metavar="ROW,ROW,...", default="", help="k-means: start from these rows")
    discover.add_argument("--seed", type=int, default=0, help="k-means: the seed of the random starts")
    discover.add_argument("--curve", action="store_true", help="plot the number of groups against the threshold")
    discover.add_argument("--accept", action="store_true", help="save every group, and number the new ones")
    _table_options(discover)
    for sub in (import_, classify, evaluate, discover):
        sub.add_argument("--sheet", default="", help="the workbook's sheet, by name or number")
        sub.add_argument(
            "--encoding", default="", help="a text file's encoding, such as windows-1252, if it is misread"
        )

    new = command("new", "editing:new", "create a knowledge base by answering questions", kb=False, json=False)
    new.add_argument("kb", metavar="KB", help="the folder to create")
    start = new.add_mutually_exclusive_group()
    start.add_argument("--copy", metavar="FROM", help="start as a copy of another knowledge base")
    start.add_argument("--rules-only", action="store_true", help="write a rule for each category, and no references")
    command("edit", "editing:edit", "edit the references, questions and categories in a grid", json=False)
    _refs_actions(command("refs", "", "list or change references from a script", kb=False, json=False))
    command("check", "editing:check", "look for errors and weak spots")
    export = command("export", "editing:export", "write the references as a workbook to edit and import", json=False)
    export.add_argument("-o", "--output", metavar="OUT.xlsx", required=True, help="the workbook to write")

    report = command(
        "report", "sharing:report", "write a report on a consultation or a knowledge base", kb=False, json=False
    )
    report.add_argument(
        "file", metavar="FILE|KB", nargs="?", help="what to report on (default: the latest consultation)"
    )
    report.add_argument("-o", "--output", metavar="OUT", help="an .html or .md file (default: Markdown on stdout)")
    serve = command("serve", "sharing:serve", "offer consultations in the browser, and a JSON API", json=False)
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    serve.add_argument("--allow-host", metavar="NAME", action="append", default=[], help="a further name to answer to")
    serve.add_argument(
        "--max-consultations", type=int, default=10_000, metavar="N", help="the most to store (default: 10000)"
    )
    return parser


def _refs_actions(refs: ArgumentParser) -> None:
    actions = refs.add_subparsers(title="actions", metavar="ACTION", required=True, dest="action")
    summaries = {
        "list": "show the references and their rows",
        "add": "add a reference",
        "set": "change a reference",
        "remove": "remove references",
        "method": "choose the learning method",
        "undo": "restore the files as they were before the last save",
    }
    for name, summary in summaries.items():
        sub = actions.add_parser(name, help=summary)
        sub.set_defaults(
            handler={"list": "editing:refs_list", "undo": "editing:refs_undo"}.get(name, "editing:refs_change")
        )
        sub.add_argument("kb", metavar="KB", help=_KB)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        if name != "list":
            sub.add_argument("--dry-run", action="store_true", help="only show what would change")
        if name in ("set", "remove"):
            sub.add_argument("rows", metavar="ROW", nargs=1 if name == "set" else "+", help="a reference's row or name")
        if name == "set":
            sub.add_argument("pairs", metavar="QUESTION=ANSWER", nargs="*", help="the answers to change")
        if name in ("add", "set"):
            sub.add_argument("--category", required=name == "add", default="", help="its category")
            sub.add_argument(
                "--answers", metavar="LIST", required=name == "add", help='all answers, such as "yes,no,?"'
            )
            sub.add_argument("--name", help="its name")
            sub.add_argument("--note", help="a note on it")
        if name in ("add", "set", "remove", "method"):
            sub.add_argument("method" if name == "method" else "--method", help="the learning method to switch to")


def _table_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("overriding how columns are read (each may be repeated)")
    for flag, help in {
        "keep": "take a column that would be left out",
        "drop": "leave a column out",
        "choice": "read a column as a choice",
        "number": "read a column as a number",
        "multi": "read a column as a multi-select",
    }.items():
        group.add_argument(f"--{flag}", metavar="COLUMN", action="append", default=[], help=help)
    group.add_argument("--dont-know", metavar="TEXT", action="append", default=[], help="read this as don't know")
    group.add_argument(
        "--option", metavar="TEXT", action="append", default=[], help="keep this, such as NA, as an option"
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", default="", help="the decimal mark, . or ,")
