"""What can be done with the current message: reply, cite, save, and see its source."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from fqgview.export.mailfiles import MailFile, latest_series
from fqgview.graph.model import Post
from fqgview.gui.common.widgets import confirm
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.shell.dialogs import PagesDialog
from fqgview.gui.shell.jobs import StatusLine
from fqgview.gui.shell.saving import SaveOption, ask_file, ask_folder
from fqgview.mail.message import Message
from fqgview.present.citation import quoting_message
from fqgview.present.pages.rows import Row
from fqgview.services import attachments, messages
from fqgview.services.messages import ChosenMail
from fqgview.services.serving import Paths
from fqgview.text.display import counted, one_line

if TYPE_CHECKING:
    from fqgview.export.archive_links import ArchiveLink
    from fqgview.export.replying import Reply


class MessageActions:
    """Acts on the message that the reader is at. A recovered one is on file in one that quotes it."""

    def __init__(self, paths: Paths, pane: ConversationPane, jobs: StatusLine) -> None:
        self._paths, self._pane, self._jobs = paths, pane, jobs

    def reply(self, *, to_all: bool) -> None:
        """Quotes the selected text, or else the selected sentence if it is this message's."""
        reading, view = self._pane.reading, self._pane.text.current
        graph, post, quoted = reading.graph, self._post(), view.selected_text()
        if quoted:
            posts = view.selected_posts()
            post = graph.posts[posts[-1]] if posts and post.index not in posts else post
        elif reading.sentence is not None and graph.post_of(graph.sentences[reading.sentence]) is post:
            quoted = graph.sentences[reading.sentence].text
        job = partial(messages.reply_to, self._paths, post, graph.subject, quoted, to_all)
        self._jobs.run("Preparing the reply…", job, self._open_reply)

    def copy_message_id(self) -> None:
        message = self._on_file(self._post())
        if message and message.message_id:
            self._copy(f"<{one_line(message.message_id)}>", f"Copied the Message-ID{self._stand_in()}")
        else:
            self._jobs.finish("This message has no Message-ID.")

    def copy_archive_link(self) -> None:
        if message := self._on_file(self._post()):
            job = partial(messages.find_archive, self._paths, message)
            self._jobs.run("Reading the message…", job, partial(self._copy_link, self._stand_in()))

    def save(self) -> None:
        analysis, own = self._pane.reading.analysis, self._on_file(self._post())
        annotations = self._pane.reading.annotations
        everything = [post.message for post in analysis.graph.posts if post.message]
        series = latest_series(analysis)
        patches = f"{counted(len(series.messages), 'patch', 'patches')} for git am"
        message = f"This message{self._stand_in(', as a quote in another')}"
        offers = (
            (patches, "mbox", MailFile.PATCHES, series.messages),
            ("The whole conversation", "mbox", MailFile.MAILBOX, everything),
            (message, "eml", MailFile.MESSAGE, [own] if own else []),
        )
        types = [SaveOption(label, suffix, (kind, held)) for label, suffix, kind, held in offers if held]

        def write(file: Path, choice: tuple[MailFile, list[Message]]) -> None:
            kind, held = choice
            missing = ", ".join(map(str, series.missing[:20] if kind is MailFile.PATCHES else ()))
            gaps = [f"the series is incomplete: the open mail has no patch {missing}"] if missing else []
            job = partial(messages.choose, analysis.graph, annotations, held, gaps)
            self._jobs.run("Saving…", job, partial(self._save_mail, file, kind))

        ask_file(self._pane, "Save as mail", analysis.graph.subject, types, write)

    def save_listed(self, ids: Sequence[str], query: str) -> None:
        """The messages of these conversations that match the query, as one mbox."""

        def write(file: Path, kind: MailFile) -> None:
            job = partial(messages.choose_matching, self._paths, ids, query)
            self._jobs.run("Finding the messages…", job, partial(self._save_mail, file, kind))

        types = [SaveOption("The messages that match", "mbox", MailFile.MAILBOX)]
        ask_file(self._pane.window(), "Save as mail", query or "mail", types, write)

    def _save_mail(self, file: Path, kind: MailFile, chosen: ChosenMail) -> None:
        """Asks first if that would hand over withheld text."""

        def write() -> None:
            saved = f"Saved {counted(len(chosen.messages), 'message')} as {file}"
            job = partial(messages.save_mail, self._paths, chosen.messages, file, kind)
            self._jobs.run("Saving…", job, lambda lacks: self._jobs.finish(saved, chosen.problems + lacks))

        if not chosen.messages:
            self._jobs.finish("No message matches.", chosen.problems)
        elif chosen.with_withheld:
            self._jobs.finish("")
            detail = (
                f"What you withhold is in {counted(chosen.with_withheld, 'message')} here. A mail file holds "
                "each message as it was sent, and cannot withhold anything. An export can."
            )
            confirm(self._pane.window(), "Save the withheld text too?", detail, "Save it all", write)
        else:
            write()

    def show_source(self, post: int | None = None) -> None:
        if message := self._on_file(self._post(post)):
            job = partial(messages.message_pages, self._paths, message)
            self._jobs.run("Reading the message…", job, self._show_pages)

    def save_attachment(self, post: int, number: int) -> None:
        message = self._post(post).message
        assert message
        if folder := ask_folder(self._pane, "Save the attachment in"):
            job = partial(attachments.save_attachment, self._paths, message, number, folder)
            self._jobs.run("Saving…", job, lambda file: self._jobs.finish(f"Saved {file}"))

    def _post(self, index: int | None = None) -> Post:
        return self._pane.reading.graph.posts[self._pane.current_post() if index is None else index]

    def _on_file(self, post: Post) -> Message | None:
        return post.message or quoting_message(self._pane.reading.graph, post)

    def _stand_in(self, words: str = " of the message that quotes this one") -> str:
        return words if self._post().recovered else ""

    def _open_reply(self, reply: "Reply") -> None:
        if QDesktopServices.openUrl(QUrl.fromEncoded(reply.link.encode())):
            self._jobs.finish("The reply is handed to your mail program.", reply.warnings)
        else:
            self._jobs.finish("", ["no mail program is set up to open mailto links"])

    def _copy_link(self, stand_in: str, link: "ArchiveLink | None") -> None:
        if link is None:
            self._jobs.finish("This message names no archive.")
        elif link.is_of_message:
            self._copy(link.url, f"Copied the link{stand_in}: {link.url}")
        else:
            self._copy(link.url, f"The message names only its list's archive. Copied {link.url}")

    def _copy(self, text: str, status: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._jobs.finish(status)

    def _show_pages(self, pages: tuple[list[Row], list[Row]]) -> None:
        self._jobs.finish("")
        PagesDialog(self._pane, "Message", {"As sent": pages[0], "Source": pages[1]}).show()
