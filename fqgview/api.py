"""Open, analyse and summarize mail from a script. See docs/api.md."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from fqgview.analysis.analyse import DEFAULTS
from fqgview.analysis.analyse import analyse as analyse_graph
from fqgview.analysis.length import Length
from fqgview.analysis.model import Analysis, Options
from fqgview.errors import FqgviewError, Problem
from fqgview.graph.build import build_graph
from fqgview.graph.model import Sentence
from fqgview.library.library import Library
from fqgview.library.model import Conversation
from fqgview.present.selection import Selection

__all__ = ["FqgviewError", "Mail", "Options", "analyse", "open_mail", "summarize"]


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

    def conversations(self, query: str = "") -> Iterator[Conversation]:
        """Those that match a search, the one with the newest message last."""
        return map(self._library.conversation, self._library.matching(query))


def open_mail(*paths: str | os.PathLike[str]) -> Mail:
    """Index what is new at the paths. The mail itself is only read."""
    library = Library([Path(path) for path in paths])
    try:
        library.refresh()
    except BaseException:
        library.close()
        raise
    return Mail(library)


def analyse(conversation: Conversation, options: Options = DEFAULTS) -> Analysis:
    return analyse_graph(build_graph(conversation.messages, conversation.id), options)


def summarize(analysis: Analysis, length: str | int = "15%") -> list[Sentence]:
    """The best sentences in reading order: a share of them such as "15%", or so many."""
    selected = Selection.of(analysis, Length.parse(str(length))).selected
    return [analysis.graph.sentences[index] for index in sorted(selected)]
