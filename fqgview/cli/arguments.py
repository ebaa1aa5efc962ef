"""What can be typed after `fqgview`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

_PATH_HELP = "a mailbox, a message or a folder of them; - reads standard input"
_COMMANDS = {
    "index": "build or refresh the index, with no window",
    "export": "write conversations with their summaries, topics and graphs",
    "forget": "delete what is stored about a folder: its text in the index, and its topic names",
    "plugins": "list the thread readers, summarizers, segmenters, mail sources and export formats",
    "train": "learn the shipped weights anew from labelled threads",
    "evaluate": "score every method on labelled threads",
    "desktop-entry": "add fqgview to the Linux application menu",
}


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    """A first word that is no command is a path for the window."""
    command = arguments[0] if arguments and arguments[0] in _COMMANDS else "window"
    if command == "window":
        parser = _window_parser()
    else:
        parser = argparse.ArgumentParser(prog=f"fqgview {command}", description=_COMMANDS[command])
        _add_options(parser, command)
    parser.set_defaults(command=command)
    return parser.parse_intermixed_args(arguments[command != "window" :])


def _window_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:15}{text}" for name, text in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="fqgview",
        description="Read long mail threads by their quotation graph, summary and topics.",
        epilog=f"commands (see fqgview COMMAND --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help=_PATH_HELP)
    parser.add_argument("--demo", action="store_true", help="open the sample mailbox")
    parser.add_argument("--message-id", metavar="ID", help="open at this message")
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _add_options(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument
    if command in ("index", "export"):
        add("paths", nargs="*", metavar="PATH", help=_PATH_HELP)
        add("--demo", action="store_true", help="use the sample mailbox")
    if command == "forget":
        add("paths", nargs="+", type=Path, metavar="PATH")
        add("-y", "--yes", action="store_true", help="erase your notes and tags on it without asking")
    if command in ("train", "evaluate"):
        add(
            "corpus",
            type=Path,
            metavar="DIR",
            help="the data folder that docs/evaluation.md describes, or a BC3 folder alone",
        )
    if command == "train":
        add(
            "-o", "--output", type=Path, metavar="FOLDER", help="write here, and not over the shipped weights"
        )
    if command == "evaluate":
        add("--plot", type=Path, metavar="FILE.svg", help="also draw the summarizers' scores")
        add("--threads", type=_count, metavar="N", help="with --llm, so many of the test part; default: all")
    if command in ("export", "evaluate"):
        add("--llm", metavar="URL", help="have a language model on this machine read each conversation")
        add("--llm-model", default="", metavar="NAME", help="default: the server's only one")
    if command == "export":
        from fqgview.plugins import Kind, installed

        add(
            "--format",
            choices=list(installed(Kind.EXPORTER)),
            type=str.lower,
            default="jsonl",
            help="default: jsonl",
        )
        add(
            "--whole-thread",
            action="store_true",
            help="write all the text, not only the summary; jsonl always does",
        )
        add("--private", action="store_true", help="add your notes, Bcc and full file paths")
        add("--reader", type=str.lower, metavar="NAME", help="a thread reader plugin; default: built-in")
        add("--summarizer", type=str.lower, metavar="NAME", help="default: cws-plus")
        add("--segmenter", type=str.lower, metavar="NAME", help="default: pairwise")
        add("--hybrid-weight", type=_share, metavar="0..1", help="of clue words in `hybrid`; default: 0.8")
        add("--length", default="15%", help="15%% of the sentences (default), 8 of them, or 200w for words")
        add("--topics", type=_count, metavar="N", help="default: chosen for each conversation")
        add("--message-id", metavar="ID", help="only the conversation with this message")
        add("--query", default="", metavar="TEXT", help="only the conversations that match this search")
        add("--best", type=_count, metavar="N", help="only the N best matches of the query, best first")
        add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _share(text: str) -> float:
    try:
        share = float(text.replace(",", "."))
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
    return share
