"""The export command."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from fqgview import plugins
from fqgview.analysis.analyse import DEFAULTS, analyse
from fqgview.analysis.length import Length
from fqgview.analysis.model import Options
from fqgview.cli.inputs import indexed
from fqgview.cli.terminal import say, status_line
from fqgview.errors import FqgviewError, UnreadableError
from fqgview.export.formats import render
from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.library.model import Conversation
from fqgview.mail.stores.reader import refuse_to_overwrite_mail
from fqgview.present.selection import Selection
from fqgview.services.searching import every_match


def export(arguments: Namespace) -> int:
    length, options = Length.parse(arguments.length), _options(arguments)
    output: Path | None = arguments.output
    if output:
        refuse_to_overwrite_mail(output)
    with indexed(arguments) as library:
        ids = _chosen(library, arguments.query, arguments.message_id)
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as file:
            selections = _selections(library, ids, options, length, shows_progress=not file.isatty())
            file.writelines(map(str.encode, render(arguments.format, selections)))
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
    ids = every_match(library, text)
    if message_id is not None:
        if not (wanted := library.find_message(message_id)):
            raise FqgviewError(f"no message has the Message-ID {message_id}")
        ids = [id for id in ids if id == wanted]
    if not ids:
        say("no conversation matches the query")
    return ids


def _selections(
    library: Library, ids: Sequence[str], options: Options, length: Length, shows_progress: bool
) -> Iterator[Selection]:
    reported: set[str] = set()
    with status_line() as show:
        for number, id in enumerate(ids):
            if shows_progress:
                show(f"Exporting: {number:,} of {len(ids):,} conversations")
            try:
                conversation = library.conversation(id)
            except UnreadableError as error:  # Another instance has indexed a change.
                say(f"not exported: {error}")
                continue
            try:
                analysis = analyse(build_graph(conversation.messages, id), options)
            except Exception as error:  # One conversation must never stop the rest.
                _report_left_out(
                    conversation, str(error) if isinstance(error, UnreadableError) else repr(error)
                )
                continue
            for problem in sorted(set(analysis.problems) - reported):
                say(problem)
            reported.update(analysis.problems)
            yield Selection.of(analysis, length)


def _report_left_out(conversation: Conversation, reason: str) -> None:
    first = conversation.messages[0]
    what = f"{len(conversation.messages):,} messages from {', '.join(first.sources)}"
    say(f"not exported: '{first.subject}' ({what}): {reason}")
