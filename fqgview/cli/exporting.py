"""The export command."""

import sys
from argparse import Namespace
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from fqgview import plugins
from fqgview.analysis.analyse import DEFAULTS, analyse
from fqgview.analysis.length import Length
from fqgview.analysis.model import Options
from fqgview.cli.inputs import indexed
from fqgview.cli.terminal import say, status_line
from fqgview.errors import FqgviewError
from fqgview.export.formats import render
from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.library.model import Conversation
from fqgview.mail.stores.reader import refuse_to_overwrite_mail
from fqgview.present.selection import Selection
from fqgview.processes import cores
from fqgview.services.batch import for_each
from fqgview.services.searching import every_match

_Outcome = tuple[Selection | str, tuple[str, ...]]  # With the problems of its plugins.


def export(arguments: Namespace) -> int:
    length, options = Length.parse(arguments.length), _options(arguments)
    output: Path | None = arguments.output
    if output:
        refuse_to_overwrite_mail(output)
    with indexed(arguments) as library:
        ids = _chosen(library, arguments.query, arguments.message_id)
        # Each of these lines stands alone, so the workers can write them too.
        is_linewise = arguments.format == "jsonl"
        work = partial(_exported, options, length, is_linewise)
        with (
            output.open("wb") if output else nullcontext(sys.stdout.buffer) as file,
            closing(_results(library, ids, work, shows_progress=not file.isatty())) as results,
        ):
            pieces = results if is_linewise else render(arguments.format, results)
            file.writelines(map(str.encode, pieces))
    return 0


def _options(arguments: Namespace) -> Options:
    given = {
        name: getattr(arguments, name) for name in ("summarizer", "segmenter", "topics", "hybrid_weight")
    }
    options = replace(DEFAULTS, **{name: value for name, value in given.items() if value is not None})
    plugins.require(plugins.Kind.SUMMARIZER, options.summarizer)
    plugins.require(plugins.Kind.SEGMENTER, options.segmenter)
    return options


def _chosen(library: Library, text: str, message_id: str | None) -> list[str]:
    with status_line() as show:
        ids = every_match(
            library, text, cores(), lambda *at: show("Finding recovered messages: {:,} of {:,}".format(*at))
        )
    if message_id is not None:
        if not (wanted := library.find_message(message_id)):
            raise FqgviewError(f"no message has the Message-ID {message_id}")
        ids = [id for id in ids if id == wanted]
    if not ids:
        say("no conversation matches the query")
    return ids


def _exported(options: Options, length: Length, as_line: bool, conversation: Conversation) -> _Outcome:
    analysis = analyse(build_graph(conversation.messages, conversation.id), options)
    selection = Selection.of(analysis, length)
    return "".join(render("jsonl", [selection])) if as_line else selection, analysis.problems


def _results(
    library: Library, ids: Sequence[str], work: Callable[[Conversation], _Outcome], shows_progress: bool
) -> Generator[Any, None, None]:
    reported: set[str] = set()
    outcomes = for_each(library, ids, work, cores(), missed=lambda reason: say(f"not exported: {reason}"))
    with status_line() as show, closing(outcomes):
        for number, (conversation, outcome) in enumerate(outcomes):
            if shows_progress:
                show(f"Exporting: {number:,} of {len(ids):,} conversations")
            if isinstance(outcome, str):
                _report_left_out(conversation, outcome)
                continue
            result, problems = outcome
            for problem in sorted(set(problems) - reported):
                say(problem)
            reported.update(problems)
            yield result


def _report_left_out(conversation: Conversation, reason: str) -> None:
    first = conversation.messages[0]
    what = f"{len(conversation.messages):,} messages from {', '.join(first.sources)}"
    say(f"not exported: '{first.subject}' ({what}): {reason}")
