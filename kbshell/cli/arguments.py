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
    consult.add_argument("--all", dest="mode", action="store_const", const="all", help="ask every question")
    consult.add_argument("--answers", metavar="LIST", help='answers in question order, such as "yes,no,?"')
    consult.add_argument("--why", action="store_true", help="with --answers, print the explanation too")
    consult.add_argument("--subject", help="who or what the consultation is about")
    consult.add_argument("--resume", metavar="FILE", help="go on with a saved consultation")
    consult.add_argument("--save", metavar="FILE", help="save here, and not in the sessions folder")

    why = command("why", "consult:why", "explain a saved consultation", kb=False)
    why.add_argument("file", metavar="FILE", nargs="?", help="a saved consultation (default: the latest)")

    command("sessions", "consult:sessions", "list the saved consultations", kb=False)

    train = command("train", "train:train", "train a knowledge base and show its weights")
    train.add_argument("--method", default="", help="a learning method, in place of the one in kb.toml")
    train.add_argument("--trace", action="store_true", help="print each presentation of the classic method")
    return parser
