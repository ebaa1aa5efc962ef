"""What is done with single messages: showing the source, saving, replying, finding the archive."""

from collections.abc import Sequence
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fqgview.analysis.model import Analysis
from fqgview.export.mailfiles import MailFile, incomplete, mbox_entry
from fqgview.export.protocol import Content
from fqgview.graph.model import Graph, Post
from fqgview.library.search.query import parse
from fqgview.mail.message import Message
from fqgview.present.chronology import post_matcher
from fqgview.present.citation import quoting_message
from fqgview.present.pages.message import sent_page, source_page
from fqgview.present.pages.rows import Row
from fqgview.processes import cores
from fqgview.services.attachments import without_text
from fqgview.services.batch import for_each
from fqgview.services.cache import CachedConversation
from fqgview.services.exporting import Surroundings
from fqgview.services.people import my_addresses
from fqgview.services.serving import Paths, open_library
from fqgview.text.display import counted
from fqgview.userdata.annotations import Annotations
from fqgview.userdata.backup import replacing
from fqgview.userdata.withholding import holding_withheld

if TYPE_CHECKING:
    from fqgview.export.archive_links import ArchiveLink
    from fqgview.export.replying import Reply


def reply_to(paths: Paths, post: Post, subject: str, quoted: str, to_all: bool) -> "Reply":
    from fqgview.export.replying import reply

    with open_library(paths) as library:
        source = library.raw(post.message) if post.message else b""
        return reply(post, subject, source, quoted, my_addresses(library), to_all=to_all)


def find_archive(paths: Paths, message: Message) -> "ArchiveLink | None":
    from fqgview.export.archive_links import archive_link

    with open_library(paths) as library:
        return archive_link(library.raw(message), message.body, message.message_id)


class ChosenMail(NamedTuple):
    """Messages that are about to be saved, without their text."""

    messages: list[Message]
    with_withheld: int  # How many of them hold something that the user withholds.
    problems: list[str]


def choose(
    graph: Graph, annotations: Annotations, messages: Sequence[Message], problems: list[str]
) -> ChosenMail:
    annotations.require_readable()
    secret = holding_withheld(graph, annotations)
    bare = list(map(without_text, messages))
    return ChosenMail(bare, sum(message.key in secret for message in messages), problems)


def choose_matching(paths: Paths, ids: Sequence[str], query: str) -> ChosenMail:
    """Oldest first. For a recovered message that matches, the one that quotes it stands in."""
    messages, with_withheld, problems = [], 0, list[str]()
    with open_library(paths) as library:
        work = partial(_matching, query, Surroundings.of(library, query, Content.DATA))
        for _, chosen in for_each(library, ids, work, cores(), missed=problems.append):
            if isinstance(chosen, str):
                problems.append(f"a conversation is left out: {chosen}")
            else:
                messages += chosen.messages
                with_withheld += chosen.with_withheld
    messages.sort(key=lambda message: message.date.timestamp() if message.date else inf)
    return ChosenMail(messages, with_withheld, problems)


def _matching(query: str, around: Surroundings, conversation: CachedConversation) -> ChosenMail:
    graph = conversation.graph
    selection = around.marked(Analysis(graph, (), (), (), (), ()), query)
    posts = post_matcher(selection, around.facts(conversation)).posts(parse(query))
    found = filter(None, (post.message or quoting_message(graph, post) for post in posts))
    return choose(graph, selection.annotations, list({each.key: each for each in found}.values()), [])


def save_mail(paths: Paths, messages: Sequence[Message], file: Path, kind: MailFile) -> list[str]:
    """Returns what the file lacks."""
    with replacing(file) as unfinished, open_library(paths) as library, unfinished.open("wb") as output:
        for message in messages:
            source = library.raw(message)
            if kind is not MailFile.MESSAGE:
                source = mbox_entry(message, source, for_git=kind is MailFile.PATCHES)
            output.write(source)
    if lacking := len(incomplete(messages)):
        return [f"the saved copy of {counted(lacking, 'message')} lacks an attachment's content"]
    return []


def message_pages(paths: Paths, message: Message) -> tuple[list[Row], list[Row]]:
    with open_library(paths) as library:
        return sent_page(message), source_page(library.raw(message))
