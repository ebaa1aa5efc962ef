"""Taking things along: summaries, graphs, attachments and raw source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Options
from fqgview.errors import UnreadableError
from fqgview.library.search.query import parse
from fqgview.mail.message import Message
from fqgview.present.graph.state import GraphState
from fqgview.present.matches import matching
from fqgview.present.pages.message import sent_page, source_page
from fqgview.present.pages.rows import Row
from fqgview.present.selection import Selection
from fqgview.present.summary import Summary
from fqgview.services.analysing import analysed
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.topic_edits import apply_edits, sentence_anchors


@dataclass(frozen=True)
class Digest:
    """Conversations that are analysed one by one as they are written out."""

    paths: Paths
    ids: Sequence[str]
    options: Options
    position: int  # The slider's.
    query: str  # Confines each summary to what it matches.
    left_out: list[str]

    def __iter__(self) -> Iterator[Selection]:
        with open_library(self.paths) as library:
            for id in self.ids:
                conversation = library.conversation(id)
                edits = store.topic_edits([message.key for message in conversation.messages])
                try:
                    analysis = analysed(conversation, replace(self.options, topics=edits.count))
                except UnreadableError as error:
                    self.left_out.append(f"“{conversation.messages[0].subject}” is left out: {error}")
                    continue
                analysis = apply_edits(analysis, sentence_anchors(analysis.graph), edits)
                among = matching(parse(self.query), analysis.graph)
                summary = Summary(analysis, word_counts(analysis.graph), among)
                summary.cut(self.position)
                yield Selection(
                    analysis,
                    frozenset(summary.sentences()),
                    with_brief=not self.query,
                    graph_state=GraphState(among=among if self.query else None),
                )


Exported = list[Selection] | Digest


def left_out(exported: Exported) -> list[str]:
    return exported.left_out if isinstance(exported, Digest) else []


def as_text(exported: Exported) -> tuple[str, list[str]]:
    from fqgview.export.plain import summary_text

    return "\n\n".join(map(summary_text, exported)), left_out(exported)


def rendered(format: str, exported: Exported) -> bytes:
    from fqgview.export.formats import render

    return "".join(render(format, exported)).encode()


def message_pages(paths: Paths, message: Message) -> tuple[list[Row], list[Row]]:
    with open_library(paths) as library:
        return sent_page(message), source_page(library.raw(message))


def save_attachment(paths: Paths, message: Message, number: int, folder: Path) -> Path:
    from fqgview.mail import attachments
    from fqgview.mail.decode import mime

    with open_library(paths) as library:
        content = mime.attachment_content(library.raw(message), number)
    return attachments.save_attachment(folder, message.attachments[number].name, content)
