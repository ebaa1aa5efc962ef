"""Carries out the commands on attachments: a preview here, or a copy for the system's program."""

from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from fqgview.gui.attachments.decoding import Pixels, read_picture
from fqgview.gui.attachments.picture_view import PictureView
from fqgview.gui.attachments.pictures import PictureStore
from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import button
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.page.view import PageView
from fqgview.gui.shell.dialogs import Dialog
from fqgview.mail.file_types import Preview, file_name, file_type
from fqgview.mail.message import Message
from fqgview.present.pages.rows import Command, CommandKind, Row
from fqgview.services import attachments
from fqgview.services.serving import Paths

_LARGEST_PREVIEW = 3000, 3000
_ACTION = QDialogButtonBox.ButtonRole.ActionRole


class Attachments(QObject):
    """Gives a conversation's pages their pictures, and previews and opens its attachments."""

    def __init__(self, owner: QWidget, paths: Paths, worker: Worker, pane: ConversationPane) -> None:
        super().__init__(owner)
        self._owner, self._paths, self._worker, self._pane = owner, paths, worker, pane
        pane.text.full.draw_pictures_from(PictureStore(paths, worker, pane.reading))

    def run(self, command: Command) -> None:
        """A command to preview or to open."""
        message, number = self._pane.reading.graph.posts[command.target].message, command.attachment
        assert message
        message = attachments.without_text(message)
        if command.kind is CommandKind.OPEN_ATTACHMENT:
            self._open(message, number)
            return
        is_picture = file_type(message.attachments[number]).preview is Preview.PICTURE
        read = partial(read_picture, box=_LARGEST_PREVIEW) if is_picture else attachments.text_preview
        job = partial(read, self._paths, message, number)
        self._worker.submit(job, partial(self._show, message, number), slot="preview")

    @cached_property
    def _copies(self) -> TemporaryDirectory[str]:
        """Private to the user, and removed when this mail is closed or forgotten."""
        folder = TemporaryDirectory(prefix="fqgview-", ignore_cleanup_errors=True)
        self.destroyed.connect(lambda: folder.cleanup())
        return folder

    def _open(self, message: Message, number: int) -> None:
        job = partial(attachments.copy_to_open, self._paths, message, number, Path(self._copies.name))
        self._worker.submit(job, self._hand_over)

    def _hand_over(self, file: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(file)):
            self._worker.failed.emit(f"No program is set up to open {file.name}")

    def _show(self, message: Message, number: int, content: Pixels | list[Row]) -> None:
        attachment = message.attachments[number]
        name = file_name(attachment)
        if isinstance(content, Pixels):
            dialog = Dialog(self._owner, name, PictureView(content.image(), name))
        else:
            dialog = Dialog(self._owner, name, view := PageView(name))
            view.show_page(content)
            dialog.resize(820, 620)

        actions = {"Open": self._open} if file_type(attachment).opens else {}
        for label, act in {**actions, "Save": self._save}.items():
            dialog.buttons.addButton(button(label, partial(act, message, number)), _ACTION)
        dialog.open()

    def _save(self, message: Message, number: int) -> None:
        """New mail may have renumbered the posts since the preview was opened."""
        for post in self._pane.reading.graph.posts:
            if post.key == message.key:
                self._pane.commanded.emit(Command(CommandKind.SAVE_ATTACHMENT, post.index, number))
