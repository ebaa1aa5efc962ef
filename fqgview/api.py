"""Open, analyse and summarize mail from a script. See docs/api.md."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Self

from fqgview.analysis.analyse import DEFAULTS
from fqgview.analysis.analyse import analyse as analyse_graph
from fqgview.analysis.brief import Brief, Excerpt, make_brief
from fqgview.analysis.length import Length
from fqgview.analysis.model import Analysis, Options, Role, Status
from fqgview.closereading.address import LanguageModel
from fqgview.errors import FqgviewError, Problem
from fqgview.graph.build import build_graph
from fqgview.graph.model import Sentence
from fqgview.library.library import Library
from fqgview.library.model import Conversation
from fqgview.present.selection import Selection
from fqgview.services.close_reading import understanding_by
from fqgview.services.searching import every_match

__all__ = [
    "Brief", "Excerpt", "FqgviewError", "Mail", "Options", "Role", "Status",
    "analyse", "brief", "open_mail", "summarize",
]  # fmt: skip


class Mail:
    """The conversations at some paths."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._library.close()

    @property
    def problems(self) -> list[Problem]:
        """What could not be read, and why."""
        return self._library.problems()

    def conversations(self, query: str = "", best: int | None = None) -> Iterator[Conversation]:
        """Those that match a search, the newest last. For a question, or with `best`, the best come first."""
        return map(self._library.conversation, every_match(self._library, query, best=best))


def open_mail(*paths: str | os.PathLike[str]) -> Mail:
    """Index what is new at the paths. The mail itself is only read."""
    places = [Path(path).expanduser() for path in paths]
    if places and not any(map(os.path.lexists, places)):
        raise FqgviewError(f"{places[0]}: no such file or folder")
    library = Library(places)
    try:
        library.refresh()
    except BaseException:
        library.close()
        raise
    return Mail(library)


def analyse(
    conversation: Conversation, options: Options = DEFAULTS, *, llm: str | None = None, llm_model: str = ""
) -> Analysis:
    """The conversation's graph, with its ranking, topics, status and roles.

    `llm` is the address of a language model's server on this machine. If that fails, `problems` says why.
    """
    graph = build_graph(conversation.messages, conversation.id)
    if llm is None:
        return analyse_graph(graph, options)
    from fqgview.closereading.trial import tried_reader

    model = LanguageModel(llm, llm_model)
    try:
        with tried_reader(model) as reader:
            understanding = understanding_by(reader, graph)
    except FqgviewError as error:
        analysis = analyse_graph(graph, options)
        return replace(analysis, problems=(f"{error}; the built-in reading stands", *analysis.problems))
    return analyse_graph(graph, options, understanding)


def brief(analysis: Analysis) -> Brief:
    """What was asked, who said what, how it ended and what is still open, as numbers of sentences."""
    return make_brief(analysis)


def summarize(analysis: Analysis, length: str | int = "15%") -> list[Sentence]:
    """The best sentences in reading order: a share such as "15%", words such as "200w", or so many."""
    selected = Selection.of(analysis, Length.parse(str(length))).selected
    return [analysis.graph.sentences[index] for index in sorted(selected)]
