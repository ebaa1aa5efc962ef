"""The export command, with the options --llm and --llm-model that `evaluate` has too."""

import sys
from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fqgview import plugins
from fqgview.analysis.length import Length
from fqgview.analysis.model import Options
from fqgview.cli.inputs import indexed
from fqgview.cli.terminal import say, status_line
from fqgview.closereading.address import LanguageModel
from fqgview.errors import FqgviewError
from fqgview.export.formats import COMPLETE_FORMAT, ExportFormat, describe, render
from fqgview.export.protocol import Content
from fqgview.library.library import Library
from fqgview.library.model import Conversation
from fqgview.library.search.query import Property, parse
from fqgview.mail.stores.reader import refuse_to_overwrite_mail
from fqgview.present.chronology import chronicle
from fqgview.present.selection import Selection
from fqgview.processes import cores
from fqgview.services.analysing import with_marks
from fqgview.services.batch import for_each
from fqgview.services.cache import CachedConversation
from fqgview.services.close_reading import ReadingStep, read_closely
from fqgview.services.exporting import Surroundings, as_chosen, problems_of
from fqgview.services.notes import notes_without_mail
from fqgview.services.searching import every_match, unread_notes
from fqgview.services.serving import Paths
from fqgview.userdata.database import damage_notes

_Outcome = tuple[Selection | str, list[str]]  # With its problems.
_WITHOUT_TOPICS = ("csv", "chronology")  # The formats for which the index has kept enough of the analysis.


@dataclass(frozen=True, slots=True)
class _ExportRequest:
    """What a worker process needs to select from a conversation."""

    paths: Paths
    format: ExportFormat
    options: Options
    length: Length
    query: str
    whole_thread: bool
    private: bool
    around: Surroundings

    @property
    def is_linewise(self) -> bool:
        """Each of these lines stands alone, so the workers can write them too."""
        return self.format.name == COMPLETE_FORMAT

    def is_quick(self, conversation: CachedConversation) -> bool:
        return self.format.name in _WITHOUT_TOPICS and conversation.has_overview(self.options)

    def select(self, conversation: CachedConversation) -> _Outcome:
        if self.format.name in _WITHOUT_TOPICS:
            analysis = conversation.overview(self.options)
            annotations = self.around.marked(analysis, self.query).annotations
        else:
            analysis, annotations = with_marks(conversation, self.options)
        selection = Selection.of(analysis, self.length, annotations)
        selection = replace(selection, query=self.query, clocks=self.around.clocks)
        selection = as_chosen(selection, self.paths, whole_thread=self.whole_thread, private=self.private)
        if self.format.content is Content.CHRONOLOGY and self.query:
            selection = chronicle(selection, parse(f"{self.query} "), self.around.facts(conversation))
        result = "".join(render(COMPLETE_FORMAT, [selection])) if self.is_linewise else selection
        return result, problems_of(selection)


def export(arguments: Namespace) -> None:
    length, options, format = Length.parse(arguments.length), _options(arguments), describe(arguments.format)
    output: Path | None = arguments.output
    language_model(arguments)  # It refuses a bad address before any work is done.
    if output:
        refuse_to_overwrite_mail(output)
    with indexed(arguments) as library:
        query = arguments.query.strip()
        ids = _chosen(library, query, arguments.message_id, arguments.best)
        read_closely_if_asked(arguments, library, ids)
        choices = query, arguments.whole_thread, arguments.private
        around = Surroundings.of(library, query, format.content)
        request = _ExportRequest(tuple(library.roots), format, options, length, *choices, around)
        with (
            output.open("wb") if output else nullcontext(sys.stdout.buffer) as file,
            closing(_results(library, ids, request, shows_progress=not file.isatty())) as results,
        ):
            pieces = results if request.is_linewise else render(format.name, results)
            file.writelines(map(str.encode, pieces))
    for note in damage_notes():
        say(note)


def language_model(arguments: Namespace) -> LanguageModel | None:
    if arguments.llm is None and arguments.llm_model:
        raise FqgviewError("--llm-model needs --llm, with the address of the model's server")
    return None if arguments.llm is None else LanguageModel(arguments.llm, arguments.llm_model)


def read_closely_if_asked(arguments: Namespace, library: Library, ids: Sequence[str]) -> None:
    if ids and (model := language_model(arguments)):
        with status_line() as show:

            def report(step: ReadingStep) -> None:
                if step.status:
                    show(step.status)
                if step.problem:
                    say(step.problem)

            read_closely(library, ids, model, report)


def _options(arguments: Namespace) -> Options:
    given = {
        name: getattr(arguments, name)
        for name in ("reader", "summarizer", "segmenter", "topics", "hybrid_weight")
    }
    options = replace(Options(), **{name: value for name, value in given.items() if value is not None})
    plugins.require(plugins.Kind.SUMMARIZER, options.summarizer)
    plugins.require(plugins.Kind.SEGMENTER, options.segmenter)
    plugins.require(plugins.Kind.READER, options.reader)
    return options


def _chosen(library: Library, text: str, message_id: str | None, best: int | None) -> list[str]:
    with status_line() as show:
        ids = every_match(
            library,
            text,
            cores(),
            lambda *at: show("Preparing the search: {:,} of {:,}".format(*at)),
            best=None if message_id else best,
        )
    if message_id is not None:
        if not (wanted := library.find_message(message_id)):
            raise FqgviewError(f"no message has the Message-ID {message_id}")
        ids = [id for id in ids if id == wanted]
    for note in notes_without_mail(library) if Property.NOTE in parse(text).leaves() else ():
        say(f"a note whose mail has gone: {note}")
    if not ids:
        for note in ("no conversation matches the query", *unread_notes(library, parse(text))):
            say(note)
    return ids


def _results(
    library: Library, ids: Sequence[str], request: _ExportRequest, shows_progress: bool
) -> Generator[Any, None, None]:
    reported: set[str] = set()
    outcomes = for_each(
        library,
        ids,
        request.select,
        cores(),
        is_quick=request.is_quick,
        missed=lambda reason: say(f"not exported: {reason}"),
    )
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
